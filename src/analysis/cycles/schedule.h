/* When the instructions of a turn can issue, for one warp and for many. */
#pragma once

#include "analysis/cycles/rates.h"
#include "analysis/operands.h"
#include "listing/control.h"

typedef struct {
    uint32_t instruction;
    const char *text;
    InstructionCost cost; /* with the wavefronts of an access */
    Control control;
    Operands operands;
    bool jumps; /* to the next one */
} Step;

/* Sets each step's cycles of PIPE_ISSUE, and returns their sum. */
double schedule_issue(Step *steps, unsigned count);
/* Of one turn, for a warp that has the scheduler to itself. */
double schedule_alone(const Step *steps, unsigned count);
/* The instructions (uint32_t) of the longest chain in which each needs the one before. */
GArray *schedule_critical_chain(const Step *steps, unsigned count);
