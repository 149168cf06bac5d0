/* The last stage: from a cubin to nvdisasm's text. */
#pragma once

#include "listing/listing.h"

/* For nvdisasm: the indices of the symbols of those kernels that are in a module. */
char *disassembler_functions(const GPtrArray *kernels, const Module *module);
/* The text of the first of `programs` that reads the cubin, for those `functions` or with NULL for
 * all. If none does, the error is G_IO_ERROR_NOT_SUPPORTED. */
GBytes *disassembler_run(char **programs, GBytes *cubin, const char *const *options,
                         const char *functions, GCancellable *cancel, GError **error);
/* Sets `products->sass`. If no program reads the cubin, it stays NULL and the log gains a warning:
 * the source and the PTX are still worth showing. */
bool disassemble(char **programs, Products *products, const char *functions, GCancellable *cancel,
                 GError **error);
/* Adds the warning that there is no SASS to the log. */
void products_explain_no_sass(Products *products, const char *reason);
