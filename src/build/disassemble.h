/* The last stage: from a cubin to nvdisasm's text. */
#pragma once

#include "listing/listing.h"

/* Sets `products->sass` with the first of `programs` that reads the cubin. If none does, it stays
 * NULL and the log gains a warning: the source and the PTX are still worth showing.
 * `functions` (optional) is a list of the indices of the only symbols wanted. */
bool disassemble(char **programs, Products *products, const char *functions, GCancellable *cancel,
                 GError **error);
