/* Takes a warp along every path of a kernel, in each of some trials. A branch that a trial cannot
 * decide goes both ways, and a loop makes a few turns. */
#pragma once

#include "analysis/loops.h"
#include "analysis/memory/execute.h"

/* Called for each instruction that has an address, before it is carried out. */
typedef void (*AddressVisitor)(const Machine *machine, const Registers *registers, uint32_t index,
                               void *data);

/* False if the kernel's branches are too tangled to follow. */
bool paths_follow(Machine *machine, const Flow *flow, const Loops *loops, AddressVisitor visit,
                  void *data);
