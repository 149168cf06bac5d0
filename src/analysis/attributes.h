/* What ptxas recorded about a kernel in its .nv.info section. */
#pragma once

#include "listing/kernel.h"

/* The block size of __launch_bounds__, or 0. */
unsigned kernel_launch_bound(const Kernel *kernel);
/* Appends the addresses (uint32_t) to which the indirect branch at `address` may go. */
void kernel_branch_targets(const Kernel *kernel, uint32_t address, GArray *targets);
unsigned kernel_parameter_count(const Kernel *kernel);
/* The parameter that lies at an offset of c[0x0], counted from 0, and how far into it that is. */
bool kernel_parameter_at(const Kernel *kernel, uint32_t offset, unsigned *ordinal,
                         unsigned *within);

/* What the driver puts at an offset of c[0x0], or -1: from 0 blockDim's x, y and z, then gridDim's,
 * the top of the stack, and the descriptor of global memory. The kernel must have a cubin. */
enum { DRIVER_CONSTANTS = 8 };
int driver_constant_at(const Kernel *kernel, uint32_t offset);
