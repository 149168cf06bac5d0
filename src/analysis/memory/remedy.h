/* A padding or a swizzle that clears the bank conflicts of a shared array. */
#pragma once

#include "analysis/memory/accesses.h"

/* For the array that an access goes to. Every access to it is counted again with the new layout, so
 * `accesses` must have their samples. NULL if nothing that was tried clears them all. */
char *conflict_remedy(const Kernel *kernel, const Accesses *accesses, const MemoryAccess *access);
