/* Tells spills from the other traffic to local memory: arrays, arguments of printf and the like. */
#pragma once

#include "listing/resources/usage.h"

typedef enum { NO_SPILL, SPILL, PERHAPS_SPILL } SpillKind;

/* SpillKind by instruction; NULL where there is none at all. CUDA 12.4 does not
 * record the sites, and a kernel that has both kinds of traffic is then left in doubt. */
uint8_t *spills_find(const Kernel *kernel);
