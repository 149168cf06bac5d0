/* Adds to a kernel's resources those of the functions that it calls. */
#pragma once

#include "listing/kernel.h"

/* Updates the entries among `kernels` that `cubin` has: it is their own, or was linked from it.
 * `functions` has the callees. Both tables are by symbol. */
void calls_add_up(GHashTable *kernels, const Cubin *cubin, GHashTable *functions);
/* Whether the functions that were copied into a kernel may call themselves. */
bool calls_recurse_within(const Kernel *kernel);
/* Whether the driver supplies a function when it loads the code, as it does printf. */
bool calls_is_system(const char *symbol);
