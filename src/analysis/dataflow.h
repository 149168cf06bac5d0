/* From an instruction to those that it depends on, or that depend on it. Each function returns
 * uint32_t, ascending: instruction indices for SASS, line numbers for PTX. */
#pragma once

#include "analysis/flow.h"
#include "analysis/operands.h"

/* BACKWARD: the writes that can reach this operand. FORWARD: the reads that its value can reach.
 * A call counts where the function does that, and an unknown opcode where it names the register. */
GArray *dataflow_follow(const Flow *flow, uint32_t index, const RegisterUse *use,
                        Direction direction);

/* The same for every operand of every instruction at once. */
typedef struct {
    GPtrArray *of[2]; /* by direction and instruction */
} Chains;

Chains *chains_new(const Flow *flow);
void chains_free(Chains *chains);

/* The instructions that set the barriers on which this one waits. */
GArray *dataflow_awaited(const Flow *flow, uint32_t index);

/* Whether the token at `position`, in a line that begins a PTX statement, is a result. */
bool ptx_is_result(const char *text, const char *position);
/* PTX registers are seldom written twice, so these are all the writes or reads in the function. */
GArray *dataflow_follow_ptx(const Ptx *ptx, uint32_t line, const char *name, Direction direction);
