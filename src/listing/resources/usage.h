/* What kernels use of a GPU: from the report of `ptxas -v`, or else from their code. */
#pragma once

#include "listing/kernel.h"

/* Updates the kernels in a table by symbol. A function copied into a kernel adds its spills. */
void usage_read(const char *log, GHashTable *kernels);
/* Once a module's kernels are finished: adds what no report says, and marks the bounds. */
void usage_finish(GHashTable *kernels, const Module *module);

/* The instructions (uint32_t) that the cubin records as spills. */
GArray *usage_spill_sites(const Kernel *kernel);
/* Those with which device functions save and restore their callers' registers. ptxas counts them as
 * spills, but does not record them. */
GArray *usage_saved_registers(const Kernel *kernel);
bool is_local_access(const char *text);
int usage_access_bytes(const char *text);
