/* Which variants of a sweep have the same code, and which no other beats. The caller holds the
 * sweep's lock. */
#pragma once

#include "sweep/sweep.h"

/* For a variant that has its rows, before it is done. */
void ranking_add(Sweep *sweep, Variant *variant);
void ranking_update(Sweep *sweep);
