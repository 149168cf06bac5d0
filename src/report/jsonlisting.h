/* The JSON of stats and show: kernels, and perhaps their code. */
#pragma once

#include "analysis/occupancy.h"
#include "base/jsontext.h"
#include "report/kernelset.h"

enum { WITH_PTX = 1, WITH_SASS = 2, WITH_EXPLANATIONS = 4 };
/* The members ahead of "kernels". */
json_t *json_listing_head(const Build *build);

/* Without its code. The set has been analysed. */
json_t *json_kernel_of_set(const KernelSet *set, unsigned index, Launch launch);
/* The sets have been analysed. The members ahead of "kernels" are those of the first. */
void json_print_listing(const KernelSet *sets, unsigned count, Launch launch, unsigned forms);
