/* Numbers in SASS that are really places, and so move when unrelated code does. */
#pragma once

#include "listing/kernel.h"

typedef enum {
    IMMEDIATE_PLAIN,
    IMMEDIATE_CODE_ADDRESS, /* where a call returns to, and the like */
    IMMEDIATE_SLOT,         /* an offset into c[0x4], on its way to an indexed load */
    IMMEDIATE_SLOT_USE,     /* that load */
    IMMEDIATE_ASSERT_LINE,  /* __LINE__, on its way to the message of a failed assert */
} ImmediateKind;

/* What the last number of each instruction means: kernel->length of them. */
uint8_t *immediates_classify(const Kernel *kernel, const Sources *sources);
/* The last operand of an instruction if it is a number, without its sign; else NULL. */
const char *last_immediate(const char *text);
/* Whether an instruction calls a function that is known only when it runs. */
bool is_indirect_call(const Kernel *kernel, uint32_t index);
