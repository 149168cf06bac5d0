/* Ties what a tool says of a running program to the kernels of a listing. */
#pragma once

#include "run/program.h"

/* Whether a tool's name for a function can mean this kernel: its symbol, a symbol that differs
 * only in hashes, or the same name before any template arguments if it is demangled. */
bool kernel_answers_to(const Kernel *kernel, const char *name);
/* The same name and the same bits, but for those that a linker fills in. */
bool kernels_have_same_bits(const Kernel *a, const Kernel *b);
