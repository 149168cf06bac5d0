/* How many warps of a kernel fit on one multiprocessor, with all its shared memory asked for. */
#pragma once

#include "base/error.h"
#include "listing/kernel.h"

enum { ASSUMED_BLOCK = 256 };

typedef struct {
    unsigned sm;
    unsigned warps, blocks, barriers; /* 0 barriers: they set no limit */
    unsigned shared_kib;
} Multiprocessor;

/* NULL for an architecture that is not known. */
const Multiprocessor *multiprocessor_of(unsigned sm);

/* "256", "16x16" or "128,48K". */
bool launch_parse(const char *text, Launch *launch, GError **error);
/* Takes from `fallback` what `launch` does not say. */
Launch launch_complete(Launch launch, Launch fallback);
/* Whether the kernel has dynamic shared memory of a size that nothing gives. */
bool launch_lacks_shared_size(const Kernel *kernel, Launch launch);

/* What one block takes of a multiprocessor. */
typedef struct {
    const Multiprocessor *machine;
    unsigned registers, shared, barriers, block_size;
    unsigned bound;  /* of the block size, or 0 */
    bool is_partial; /* it may need more than this */
} BlockNeeds;

/* The block size is the launch's, else the kernel's own or its bound, else ASSUMED_BLOCK. False for
 * a device function, and where the architecture or the resources are not known. */
bool block_needs_of(const Kernel *kernel, Launch launch, BlockNeeds *needs);

typedef struct {
    unsigned blocks, warps;
    double percent;
    const char *limit; /* the resource that allows no more */
    Bound bound;
} Occupancy;

Occupancy occupancy_of(const BlockNeeds *needs);
/* Rounded, as it is shown everywhere. */
int occupancy_percent(const BlockNeeds *needs);
/* The most registers with which more blocks would fit, or 0 if fewer would not help. */
unsigned occupancy_next_step(const BlockNeeds *needs);
