/* The JSON that cupane(5) describes. */
#pragma once

#include "base/jsontext.h"
#include "cli/subject.h"

/* UNKNOWN_AMOUNT as null. */
json_t *json_amount(int amount);
json_t *json_chain(const Sources *sources, FrameId id);
/* A kernel's names and resources. */
json_t *json_kernel(const Kernel *kernel);
/* Prints and frees a value. */
void json_print(json_t *value);

enum { WITH_PTX = 1, WITH_SASS = 2, WITH_EXPLANATIONS = 4 };
void json_print_listing(const Subject *subject, Launch launch, unsigned forms);
