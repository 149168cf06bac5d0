/* Ties what a tool says of a running program to the kernels of a listing. */
#pragma once

#include "run/program.h"

/* Whether a tool's name for a function can mean this kernel: its symbol, a symbol that differs
 * only in hashes, or the same name before any template arguments if it is demangled. */
bool kernel_answers_to(const Kernel *kernel, const char *name);
/* The same name and the same bits, but for those that a linker fills in. */
bool kernels_have_same_bits(const Kernel *a, const Kernel *b);
/* The program's own device code that a GPU would run, with no SASS; or NULL, with the reason. */
Listing *program_listing(const GpuRun *gpu_run, const Program *program, const JobResult *result,
                         GError **error);
/* Whether that listing has this kernel with the same code, and no namesake with other code. */
bool listing_has_same_kernel(const Listing *program, const Kernel *kernel);
