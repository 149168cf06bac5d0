/* The JSON that cupane(5) describes. */
#pragma once

#include "base/jsontext.h"
#include "cli/subject.h"
#include "compare/metric.h"

/* UNKNOWN_AMOUNT as null. */
json_t *json_amount(int amount);
json_t *json_chain(const Sources *sources, FrameId id);
/* A kernel's names and resources. */
json_t *json_kernel_at_launch(const Kernel *kernel, Launch launch);
/* The names of the members that are only bounds. */
json_t *json_inexact(const Metrics *metrics);
/* The keys of a build's caveats. */
json_t *json_caveats(const Build *build);
/* Prints and frees a value. */
void json_print(json_t *value);

enum { WITH_PTX = 1, WITH_SASS = 2, WITH_EXPLANATIONS = 4 };
/* The subjects are one file for several architectures. */
void json_print_listing(const Subject *subjects, unsigned count, Launch launch, unsigned forms);
