/* How many warps of a kernel fit on one multiprocessor, with all its shared memory asked for. */
#pragma once

#include "base/error.h"
#include "listing/kernel.h"

enum { WARP_SIZE = 32, LARGEST_BLOCK = 1024, ASSUMED_BLOCK = 256 };

typedef struct {
    unsigned sm;
    unsigned warps, blocks, barriers; /* 0 barriers: they set no limit */
    unsigned shared_kib;
} Multiprocessor;

/* NULL for an architecture that is not known. */
const Multiprocessor *multiprocessor_of(unsigned sm);

typedef struct {
    unsigned block_size; /* 0: the kernel's bound, else ASSUMED_BLOCK */
    unsigned dynamic_shared;
} Launch;

/* "256", "16x16" or "128,48K". */
bool launch_parse(const char *text, Launch *launch, GError **error);

typedef struct {
    const Multiprocessor *machine;
    unsigned registers, shared, barriers, block_size;
    unsigned bound; /* of the block size, or 0 */
} Demand;

/* False for a device function, and where the architecture or the resources are not known. */
bool demand_of(const Kernel *kernel, Launch launch, Demand *demand);

typedef struct {
    unsigned blocks, warps;
    double percent;
    const char *limit; /* the resource that allows no more */
} Occupancy;

Occupancy occupancy_of(const Demand *demand);
/* The most registers with which more blocks would fit, or 0 if fewer would not help. */
unsigned occupancy_next_step(const Demand *demand);
