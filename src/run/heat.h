/* A profile laid over one kernel. That is done only if it has the very same instructions. */
#pragma once

#include "listing/listing.h"
#include "run/profile.h"

typedef enum { HEAT_ABSENT, HEAT_STALE, HEAT_FITS } HeatState;

typedef struct {
    uint32_t file, line; /* the line is 0 for code that has none */
    Counters counters;
    uint32_t hottest; /* of its instructions, by the measure that it was ranked by */
} LineHeat;

/* It must not outlive the listing or the profile. Its counters are sums; see heat_count. */
typedef struct {
    HeatState state;
    const Profile *profile;
    const Listing *listing;
    const Kernel *kernel;
    /* The rest only if it fits. */
    const ProfiledCode *code;
    Launch launch; /* as far as the profile knows it */
    Counters total;
    GHashTable *ptx, *source; /* by place: with all that is inlined there */
} Heat;

Heat *heat_new(const Profile *profile, const Listing *listing, const Kernel *kernel);
void heat_free(Heat *heat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heat, heat_free)

/* Each is NULL where there is no code. */
const Counters *heat_of_instruction(const Heat *heat, uint32_t index);
const Counters *heat_of_ptx_line(const Heat *heat, uint32_t number);
const Counters *heat_of_source_line(const Heat *heat, uint32_t file, uint32_t line);

/* For one launch. */
uint64_t heat_count(const Heat *heat, const Counters *counters, Measure measure);
/* Of the kernel's total, from 0 to 1. */
double heat_share(const Heat *heat, const Counters *counters, Measure measure);

/* Instructions (uint32_t) with any of that measure, the most first. */
GArray *heat_rank_instructions(const Heat *heat, Measure measure);
/* LineHeat, the same way. An instruction counts once, where the source pane would rest. */
GArray *heat_rank_lines(const Heat *heat, Measure measure);
