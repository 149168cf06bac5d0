/* The instructions that one turn of a loop runs through. */
#pragma once

#include "analysis/loops.h"

typedef struct {
    GArray *instructions; /* uint32_t, in the order they run */
    bool has_other_paths;
} Turn;

/* The longest way round, with one turn of each loop inside. It avoids calls, and the instructions
 * that `is_rare` (by instruction) marks, where it can. */
Turn turn_of(const Flow *flow, const Loops *loops, const CodeLoop *loop, const bool *is_rare);
