/* The JSON that cupane(5) describes. */
#pragma once

#include "cli/subject.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Any bytes as a string; NULL as null. */
json_t *json_text(const char *text);
json_t *json_words(const GPtrArray *words);
/* UNKNOWN_AMOUNT as null. */
json_t *json_amount(int amount);
json_t *json_chain(const Sources *sources, FrameId id);
/* A kernel's names and resources. */
json_t *json_kernel(const Kernel *kernel);
/* Prints and frees a value. */
void json_print(json_t *value);

enum { WITH_PTX = 1, WITH_SASS = 2, WITH_EXPLANATIONS = 4 };
void json_print_listing(const Subject *subject, Launch launch, unsigned forms);
