/* Carries out one instruction for a warp. */
#pragma once

#include "analysis/memory/decode.h"
#include "analysis/memory/trial.h"

typedef struct {
    const Value *slots[SLOT_COUNT];
    uint32_t active; /* the lanes that may be here */
} Registers;

typedef struct {
    const Operation *operations;
    Trial trial;
    ValuePool pool;
} Machine;

void registers_init(Machine *machine, Registers *registers, uint32_t active);

/* Not for branches, calls and exits. */
void execute(Machine *machine, Registers *registers, uint32_t index);
/* What that instruction left in each lane is not known. */
const Value *value_lost(Machine *machine, unsigned on, uint32_t culprit);

Value address_value(const Registers *registers, const Operation *operation, unsigned which);

/* The lanes in which a predicate operand can have that truth. */
static inline uint32_t lanes_where(const Registers *registers, const Argument *predicate,
                                   bool truth)
{
    return registers->slots[predicate->slot]->may_be[truth != predicate->is_inverted];
}
