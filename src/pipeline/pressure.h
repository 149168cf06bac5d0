/* Live registers, as nvdisasm counts them. That takes a run of its own, so no build waits for it.
 */
#pragma once

#include "listing/listing.h"
#include "toolchain/recipe.h"

/* Kernel -> its count by instruction (uint8_t *). A kernel that could not be measured is missing.
 */
GHashTable *pressure_measure(const Recipe *recipe, const GPtrArray *kernels, GCancellable *cancel);
/* Takes a kernel's counts out of that table. NULL if it has none. */
uint8_t *pressure_take(GHashTable *counts, const Kernel *kernel);
