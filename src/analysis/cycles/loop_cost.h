/* What one turn of a loop costs. Global memory counts as if it answered at once, so the cycles of a
 * loop that uses it are a floor. */
#pragma once

#include "analysis/cycles/rates.h"
#include "analysis/memory/accesses.h"

typedef struct {
    uint32_t header;
    double weight;    /* the main loop has the most */
    bool is_spin;     /* it only waits */
    char *unknown;    /* why there is no figure; then the rest is not set */
    bool is_measured; /* the architecture's rates */
    bool is_floor;    /* it has global accesses, shared ones of unknown cost, or inner loops */
    bool has_other_paths, has_inner_loops;
    unsigned cycles;       /* for each warp of a full scheduler */
    const char *bound;     /* what sets that */
    unsigned cycles_alone; /* for a single warp */
    double pipes[SHOWN_PIPES];
    unsigned flops, shared_bytes, global_bytes; /* of a warp */
    GArray *chain;                              /* see schedule_critical_chain */
} LoopCost;

/* `is_rare` is as for turn_of. */
LoopCost loop_cost_of(const Flow *flow, const Loops *loops, const CodeLoop *loop,
                      const Accesses *accesses, const bool *is_rare);
void loop_cost_clear(LoopCost *cost);
