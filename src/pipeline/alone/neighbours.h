/* Two ways in which a unit's other kernels change a kernel's code. A kernel that is built alone is
 * given stand-ins for them. */
#pragma once

#include "pipeline/alone/outline.h"

typedef struct {
    /* Once cicc has met a kernel with launch bounds, it schedules all later ones otherwise. */
    bool follows_launch_bounds;
    /* Any extern __shared__ array makes ptxas align every kernel's shared memory to 16 bytes. */
    bool has_dynamic_shared;
} Neighbours;

#define BOUNDED_KERNEL                                                                             \
    "__attribute__((global)) __attribute__((launch_bounds(32))) void cupane_bounded() {}\n"

/* `symbols` are the unit's kernels, in order. With NULL, any that is defined is taken to be one. */
Neighbours neighbours_of(const Outline *outline, const GPtrArray *symbols, const char *symbol);
/* Adds the stand-in for an extern __shared__ array, if one is needed. */
void neighbours_add_to_ptx(Neighbours neighbours, GBytes **ptx);
