/* What a kernel's accesses and loops cost, for one launch. Plain data, which may change threads. */
#pragma once

#include "analysis/cycles/loop_cost.h"
#include "listing/listing.h"

typedef struct {
    Accesses *accesses;
    GArray *loops; /* LoopCost, the main loop first and those that only wait last */
} Estimates;

Estimates *estimates_new(const Listing *listing, const Flow *flow, const Loops *loops,
                         Launch launch);
void estimates_free(Estimates *estimates);

const LoopCost *estimates_of_loop(const Estimates *estimates, const CodeLoop *loop);
/* NULL if no loop does any work. */
const LoopCost *estimates_main_loop(const Estimates *estimates);
