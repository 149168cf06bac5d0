/* What a register holds in each lane of a warp, in one trial, and what that depends on. A trial
 * makes up whatever is the same for all lanes and not known, such as a parameter. */
#pragma once

#include "listing/kernel.h"

enum {
    ON_THREAD = 1 << 0, /* it may differ from lane to lane */
    ON_SHAPE = 1 << 1,  /* of a block whose shape is not known */
    /* These are made up, so they decide no branch. */
    ON_PARAMETER = 1 << 2,
    ON_POINTER = 1 << 3,
    ON_BLOCK_INDEX = 1 << 4,
    ON_DATA = 1 << 5,
    ON_INSTRUCTION = 1 << 6, /* that is not worked out */
    ON_PATH = 1 << 7,        /* which branch was taken, or how many turns a loop made */
    MADE_UP = ON_PARAMETER | ON_POINTER | ON_BLOCK_INDEX | ON_DATA | ON_INSTRUCTION | ON_PATH,
    /* Each lane has its own unknown, so `lanes` mean nothing. */
    IS_LOST = 1 << 8,
};

#define ALL_LANES UINT32_MAX

typedef struct {
    unsigned on;
    uint32_t culprit;    /* the instruction behind ON_DATA or ON_INSTRUCTION */
    uint64_t parameters; /* by ordinal */
    uint64_t strides;    /* those of them that set the distance between lanes */
} Dependence;

typedef struct Value {
    uint32_t lanes[WARP_SIZE]; /* a predicate's are 0 or 1 */
    uint32_t may_be[2];        /* of a predicate: the lanes where it can be false, and true */
    Dependence depends;
    bool is_same; /* in all lanes */
    /* If it was last written under a guard: that predicate, and what the lanes got where it held.
     */
    const struct Value *condition, *written;
    bool is_condition_inverted;
} Value;

void dependence_add(Dependence *dependence, const Dependence *other);

/* Values live until their pool is emptied. */
typedef struct {
    GPtrArray *chunks;
    size_t used;
} ValuePool;

Value *value_new(ValuePool *pool);
void value_pool_clear(ValuePool *pool);

Value value_of_number(uint32_t number, Dependence depends);
/* Works out the rest from its lanes and its dependence. */
void value_finish(Value *value);

/* The same seed always gives the same number. */
uint32_t random_word(uint32_t seed, uint32_t more);
