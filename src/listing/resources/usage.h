/* What kernels use of a GPU: from the report of `ptxas -v`, or else from their code. */
#pragma once

#include "listing/kernel.h"

/* Updates the kernels in a table by symbol. A function copied into a kernel adds its spills. */
void usage_read(const char *log, GHashTable *kernels);
/* Once a module's kernels are finished: adds what no report says, and marks the bounds. */
void usage_finish(GHashTable *kernels, const Module *module);

typedef enum { NO_SPILL, SPILL, PERHAPS_SPILL } SpillKind;

/* Tells spills from other traffic to local memory: SpillKind by instruction, or NULL if there is
 * none. CUDA 12.4 does not record the sites, and a kernel that has both is then left in doubt. */
uint8_t *spills_find(const Kernel *kernel);
