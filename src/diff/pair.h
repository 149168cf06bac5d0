/* Decides which kernel of one listing is which of another. */
#pragma once

#include "diff/align.h"
#include "listing/listing.h"

typedef struct {
    const Kernel *kernels[SIDE_COUNT]; /* one is NULL for a kernel added or removed */
} Pair;

/* An array of Pair with every kernel of both: the new listing's in order, then the removed. */
GArray *pair_kernels(const Listing *old_listing, const Listing *new_listing);
