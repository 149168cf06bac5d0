/* After an edit, assembles and disassembles only the kernels whose PTX has changed. The others come
 * from the base: the last whole assembly of the unit, which the cache has. */
#pragma once

#include "pipeline/shortcut/shortcuts.h"

/* From PTX to SASS, with a patch among the products. False if it declines. */
bool reuse_build(Shortcuts *shortcuts, Compilation *compilation);
/* Makes the products that were just stored under that key the base, if they can be one. */
void reuse_offer_base(const Compilation *compilation, const char *products_key);
