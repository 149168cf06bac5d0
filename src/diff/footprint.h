/* What a kernel depends on besides its instructions. Equal text is not an equal kernel: a double
 * literal, a __constant__ table or a function it calls can change behind it. */
#pragma once

#include "diff/side.h"

typedef enum {
    PART_DATA,    /* the constants and initialised variables that it can reach */
    PART_CALLEES, /* the functions with code of their own that it can reach */
    PART_PARAMETERS,
    PART_LAUNCH_BOUNDS,
    PART_CLUSTER,
    PART_SHARED,
    PART_REGISTER_LIMIT, /* as the source sets it; only the PTX tells */
    PART_COUNT,
} Part;

typedef struct {
    uint64_t hashes[PART_COUNT];
    bool has_ptx;
    int constant_bytes;
} Footprint;

/* Takes a SASS side. */
Footprint footprint_of(const Side *side);
bool footprints_differ(const Footprint *a, const Footprint *b, Part part);
/* Words that can follow "differs in". */
const char *part_name(Part part);
