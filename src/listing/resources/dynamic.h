/* Finds the kernels that use `extern __shared__` memory, whose size only a launch gives. */
#pragma once

#include "listing/kernel.h"

/* Marks those in a table of one module's finished kernels. */
void dynamic_shared_mark(GHashTable *kernels, const Module *module);
