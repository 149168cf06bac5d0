/* With line information, a cubin holds a copy of its PTX: line for line, but without .loc. */
#pragma once

#include "base/idioms.h"

bool cubin_has_ptx_lines(GBytes *cubin);
/* The candidate that is provably the cubin's PTX, its lines numbered as the cubin counts them;
 * else the cubin's own copy; else NULL. */
GBytes *ptx_of_cubin(GBytes *bytes, const GPtrArray *candidates);
