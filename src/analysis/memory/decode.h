/* SASS text as operations that can be carried out for a warp. */
#pragma once

#include "listing/kernel.h"

/* Every register has a slot. RZ and URZ share one, as do PT and UPT. */
enum {
    SLOT_ZERO = 255,
    FIRST_UNIFORM_SLOT = 256,
    FIRST_PREDICATE_SLOT = 352,
    FIRST_UNIFORM_PREDICATE_SLOT = 360,
    SLOT_TRUE = 368,
    SLOT_COUNT,
};

typedef enum {
    OP_OTHER,      /* a function of its registers that is not worked out */
    OP_PER_THREAD, /* gives each thread something of its own, as an atomic does */
    OP_LOAD,
    OP_CALL,
    OP_BRANCH,
    OP_BRANCH_BY_TABLE,
    OP_EXIT,
    OP_SPECIAL, /* S2R */
    OP_CONSTANT,
    OP_SHUFFLE,
    OP_TO_UNIFORM,
    OP_ELECT,
    OP_COMPARE,
    OP_PREDICATE_LOGIC,
    /* Each lane's result comes from that lane's operands. */
    OP_MOVE,
    OP_ADD,
    OP_MULTIPLY,
    OP_SHIFT_ADD,
    OP_LOGIC,
    OP_SHIFT,
    OP_SELECT,
    OP_EXTREME,
    OP_ADD_EXTREME,
    OP_ABSOLUTE,
    OP_PERMUTE,
    OP_EXTEND,
    OP_MASK,
    OP_COUNT_BITS,
    /* These three begin an integer division. */
    OP_TO_FLOAT,
    OP_RECIPROCAL,
    OP_TO_INTEGER,
} OpKind;

enum {
    MOD_UNSIGNED = 1 << 0,
    MOD_HIGH = 1 << 1,
    MOD_WIDE = 1 << 2,
    MOD_CARRY = 1 << 3, /* .X and .EX */
    MOD_64 = 1 << 4,
    MOD_LEFT = 1 << 5,
    MOD_WRAP = 1 << 6,
    MOD_SIGN_EXTENDED = 1 << 7,
    MOD_LESS = 1 << 8,
    MOD_EQUAL = 1 << 9,
    MOD_GREATER = 1 << 10,
    MOD_OR = 1 << 11,
    MOD_XOR = 1 << 12,
    MOD_DIVERGED = 1 << 13,
    MOD_UNKNOWN = 1 << 14,
};

typedef enum { FROM_SLOT, FROM_NUMBER, FROM_CONSTANT, FROM_NOWHERE } ArgumentKind;

typedef struct {
    uint8_t kind;
    uint8_t bank; /* of a constant, whose offset is `number` plus the slot's value */
    bool is_negated, is_inverted;
    uint16_t slot;
    uint32_t number;
} Argument;

/* slot * scale + uniform_slot + offset */
typedef struct {
    uint16_t slot, uniform_slot;
    uint32_t scale, offset;
} Address;

enum { MOST_ARGUMENTS = 5, MOST_PREDICATES = 3, MOST_ADDRESSES = 2, MOST_RANGES = 8 };

typedef struct {
    uint16_t first, count;
} SlotRange;

typedef struct {
    const char *text;
    OpKind kind;
    unsigned modifiers;
    Argument guard;
    uint16_t result, result_predicates[2];
    uint8_t argument_count, predicate_count, address_count, read_count, write_count;
    Argument arguments[MOST_ARGUMENTS], predicates[MOST_PREDICATES];
    Address addresses[MOST_ADDRESSES];
    SlotRange reads[MOST_RANGES], writes[MOST_RANGES];
} Operation;

/* One for each instruction. Free it with g_free. */
Operation *decode_kernel(const Kernel *kernel);

static inline bool slot_is_uniform(unsigned slot)
{
    return (slot >= FIRST_UNIFORM_SLOT && slot < FIRST_PREDICATE_SLOT) ||
           slot >= FIRST_UNIFORM_PREDICATE_SLOT;
}

static inline bool operation_jumps(const Operation *operation)
{
    return operation->kind >= OP_CALL && operation->kind <= OP_EXIT;
}
