/* Reads nvdisasm's output. */
#pragma once

#include "listing/kernel.h"

/* Fills in the instructions and labels of the kernels in a table by symbol; other sections are
 * skipped. Lines come from the module's PTX (-gp) or, where it has none, from the text (-gi).
 * Strings are kept in `strings`. */
void sass_read(const char *text, GHashTable *kernels, Sources *sources, GStringChunk *strings);
