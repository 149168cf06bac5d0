/* What an integer instruction makes of one thread's operands. */
#pragma once

#include "analysis/memory/decode.h"

typedef struct {
    uint32_t words[MOST_ARGUMENTS]; /* before any negation */
    uint32_t highs[MOST_ARGUMENTS]; /* of those that are pairs of registers */
    bool predicates[MOST_PREDICATES];
} LaneInput;

typedef struct {
    uint64_t value;
    bool predicates[2];
} LaneResult;

bool argument_is_pair(const Operation *operation, unsigned index);
bool result_is_pair(const Operation *operation);
/* Whether that argument is only added to the rest. */
bool argument_is_addend(const Operation *operation, unsigned index);

/* For OP_MOVE and the kinds after it. */
LaneResult lane_compute(const Operation *operation, const LaneInput *input);
/* The comparison of OP_COMPARE, before it is joined with its predicate. */
bool lane_compare(const Operation *operation, const LaneInput *input);

/* A truth table's function of each bit. */
uint32_t apply_truth_table(unsigned table, uint32_t a, uint32_t b, uint32_t c);
