/* The JSON that cupane(5) describes. */
#pragma once

#include "base/jsontext.h"
#include "compare/metric.h"
#include "report/kernelset.h"

json_t *json_integer_if(bool is_known, json_int_t value);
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
/* The sets have been analysed. The members ahead of "kernels" are those of the first. */
void json_print_listing(const KernelSet *sets, unsigned count, Launch launch, unsigned forms);
