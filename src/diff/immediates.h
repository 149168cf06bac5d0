/* Numbers in SASS that are really addresses, and so move when unrelated code does. */
#pragma once

#include "listing/kernel.h"

typedef enum {
    IMMEDIATE_PLAIN,
    IMMEDIATE_CODE_ADDRESS, /* where a call returns to, and the like */
    IMMEDIATE_SLOT,         /* an offset into c[0x4], on its way to an indexed load */
    IMMEDIATE_SLOT_USE,     /* that load */
} ImmediateKind;

/* What the last number of each instruction means: kernel->length of them. */
uint8_t *immediates_classify(const Kernel *kernel);
/* The last operand of an instruction if it is a hexadecimal number, without its sign; else NULL. */
const char *last_immediate(const char *text);
