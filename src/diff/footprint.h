/* What a kernel depends on besides its instructions. Equal text is not an equal kernel: a double
 * literal, a __constant__ table or a function it calls can change behind it. */
#pragma once

#include "diff/side.h"

typedef struct {
    uint64_t data;    /* a hash of the constants and initialised variables it can reach */
    uint64_t callees; /* of the functions with code of their own that it can reach */
    uint64_t launch;  /* of its launch bounds and cluster shape */
    int constant_bytes;
} Footprint;

/* Takes a SASS side. */
Footprint footprint_of(const Side *side);
