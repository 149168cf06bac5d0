/* What a kernel depends on besides its instructions. Equal text is not an equal kernel: a double
 * literal, a __constant__ table or a function it calls can change behind it. */
#pragma once

#include "diff/side.h"

typedef enum {
    FOOTPRINT_DATA,    /* the constants and initialised variables that it can reach */
    FOOTPRINT_CALLEES, /* the functions with code of their own that it can reach */
    FOOTPRINT_PARAMETERS,
    FOOTPRINT_LAUNCH_BOUNDS,
    FOOTPRINT_CLUSTER,
    FOOTPRINT_SHARED,
    FOOTPRINT_REGISTER_LIMIT, /* as the source sets it; only the PTX tells */
    FOOTPRINT_PART_COUNT,
} FootprintPart;

typedef struct {
    uint64_t hashes[FOOTPRINT_PART_COUNT];
    bool has_ptx;
    int constant_bytes;
} Footprint;

/* Takes a SASS side. */
Footprint footprint_of(const Side *side);
bool footprints_differ(const Footprint *a, const Footprint *b, FootprintPart part);
/* Words that can follow "differs in". */
const char *footprint_part_name(FootprintPart part);
