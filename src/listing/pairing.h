/* Pairs instructions that keep their order, such as HGMMA, with the PTX that made them. */
#pragma once

#include "listing/kernel.h"
#include "listing/makers.h"

/* For each instruction, the line on which its PTX statement begins. It is 0 where that is not
 * certain, and for those with other makers. */
uint32_t *pair_in_order(const Kernel *kernel, const Makers *makers);
