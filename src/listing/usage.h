/* Reads the resource report of `ptxas -v`, the only record of spills. */
#pragma once

#include "listing/kernel.h"

/* Updates the kernels in a table by symbol. A function copied into a kernel adds its spills. */
void usage_read(const char *log, GHashTable *kernels);
