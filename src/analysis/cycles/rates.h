/* How long each kind of instruction keeps a pipe of one scheduler busy, by architecture. */
#pragma once

#include "listing/kernel.h"

typedef enum {
    PIPE_ISSUE, /* with the waits for register banks */
    PIPE_FP32,
    PIPE_INTEGER,
    PIPE_FP64,
    PIPE_SPECIAL,
    PIPE_CONVERSION, /* the same unit as the one before */
    PIPE_TENSOR,
    PIPE_SHARED,
    SHOWN_PIPES,
    /* These two are shown as part of PIPE_INTEGER. */
    PIPE_MULTIPLIER = SHOWN_PIPES,
    PIPE_UNIFORM,
    PIPE_COUNT,
} Pipe;

const char *pipe_name(Pipe pipe);

typedef struct Rates Rates;

/* NULL for an architecture that is not known. */
const Rates *rates_of(unsigned sm);
bool rates_are_measured(const Rates *rates);

typedef struct {
    float cycles[PIPE_COUNT]; /* without the issue, and without the wavefronts of an access */
    unsigned latency;         /* until its result can be used */
    unsigned flops;           /* of the warp */
} InstructionCost;

/* False for an opcode whose cost is not known. */
bool instruction_cost(const Rates *rates, const char *text, InstructionCost *cost);

/* Shared memory serves four schedulers, one wavefront in each cycle. */
enum { SCHEDULERS = 4, WARPS_OF_FULL_SCHEDULER = 8 };
