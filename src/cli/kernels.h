/* What most subcommands begin with: build the file, pass on what the compiler said, and choose
 * the kernels. */
#pragma once

#include "cli/options.h"
#include "report/kernelset.h"

/* False, with the reason printed, if there is nothing to show. */
bool kernel_set_build(const Options *options, const Request *request, KernelSet *set);
/* The same for every architecture: an array of KernelSet, for those that have anything to show.
 * `is_complete` tells whether all were built. */
GArray *kernel_sets_build(const Options *options, bool *is_complete);
