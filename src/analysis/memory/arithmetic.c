#include "analysis/memory/arithmetic.h"

#include <math.h>
#include <string.h>

bool argument_is_pair(const Operation *operation, unsigned index)
{
    if (operation->kind == OP_MULTIPLY)
        return index == 2 && operation->modifiers & (MOD_WIDE | MOD_HIGH);
    return operation->kind != OP_SHIFT && operation->modifiers & MOD_64;
}

bool result_is_pair(const Operation *operation)
{
    return operation->modifiers & MOD_WIDE ||
           (operation->kind != OP_SHIFT && operation->modifiers & MOD_64);
}

bool argument_is_addend(const Operation *operation, unsigned index)
{
    return operation->kind == OP_ADD || (operation->kind == OP_MULTIPLY && index == 2) ||
           (operation->kind == OP_SHIFT_ADD && index == 1);
}

/* A negation adds one to the inverse, which may carry. */
static uint64_t term(const Operation *operation, const LaneInput *input, unsigned index)
{
    const Argument *argument = &operation->arguments[index];
    uint64_t value = input->words[index];
    uint64_t all = UINT32_MAX;
    if (argument_is_pair(operation, index)) {
        value |= (uint64_t)input->highs[index] << 32;
        all = UINT64_MAX;
    }
    if (argument->is_negated || argument->is_inverted)
        value ^= all;
    return value + argument->is_negated;
}

static unsigned carry_in(const Operation *operation, const LaneInput *input)
{
    return operation->modifiers & MOD_CARRY ? input->predicates[0] + input->predicates[1] : 0;
}

static LaneResult sum(uint64_t value)
{
    return (LaneResult){value, {value >> 32 >= 1, value >> 32 >= 2}};
}

static int64_t widen(const Operation *operation, uint64_t word)
{
    if (operation->modifiers & MOD_UNSIGNED)
        return (uint32_t)word;
    return (int32_t)word;
}

static LaneResult multiply(const Operation *operation, const LaneInput *input, uint64_t a,
                           uint64_t b, uint64_t c)
{
    uint64_t product = (uint64_t)widen(operation, a) * (uint64_t)widen(operation, b);
    if (!(operation->modifiers & (MOD_WIDE | MOD_HIGH)))
        return sum((uint32_t)product + c + carry_in(operation, input));
    uint64_t total = product + c + carry_in(operation, input);
    return (LaneResult){operation->modifiers & MOD_HIGH ? total >> 32 : total, {total < product}};
}

static LaneResult shift_add(const Operation *operation, const LaneInput *input, uint64_t low,
                            uint64_t addend)
{
    unsigned count = input->words[MAX(operation->argument_count, 1) - 1] % 32;
    uint32_t high = input->words[2];
    if (operation->modifiers & MOD_SIGN_EXTENDED)
        high = (int32_t)input->words[0] < 0 ? UINT32_MAX : 0;
    const Argument *first = &operation->arguments[0];
    uint64_t shifted = ((uint64_t)high << 32 | input->words[0]) << count;
    if (!(operation->modifiers & MOD_HIGH))
        return sum((uint32_t)(low << count) + addend + carry_in(operation, input));
    uint32_t part = (uint32_t)(shifted >> 32);
    if (first->is_negated || first->is_inverted)
        part = ~part + first->is_negated;
    return sum(part + addend + carry_in(operation, input));
}

static uint32_t shift(unsigned modifiers, uint32_t low, uint32_t amount, uint32_t high)
{
    unsigned width = modifiers & MOD_64 ? 64 : 32;
    unsigned count = modifiers & MOD_WRAP ? amount % width : MIN(amount, MIN(width, 63));
    uint64_t pair = (uint64_t)high << 32 | low;
    if (modifiers & MOD_LEFT)
        pair <<= count;
    else if (modifiers & MOD_UNSIGNED)
        pair >>= count;
    else
        pair = (uint64_t)((int64_t)pair >> count);
    return (uint32_t)(modifiers & MOD_HIGH ? pair >> 32 : pair);
}

uint32_t apply_truth_table(unsigned table, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

static uint32_t permute(uint32_t low, uint32_t selector, uint32_t high)
{
    uint64_t pair = (uint64_t)high << 32 | low;
    uint32_t result = 0;
    for (unsigned place = 0; place < 4; place++, selector >>= 4) {
        uint32_t byte = pair >> (selector & 7) * 8 & 0xff;
        if (selector & 8)
            byte = byte & 0x80 ? 0xff : 0;
        result |= byte << place * 8;
    }
    return result;
}

static uint32_t low_bits(uint32_t count)
{
    return count >= 32 ? UINT32_MAX : (1U << count) - 1;
}

static uint32_t extend(const Operation *operation, uint32_t value, uint32_t count)
{
    uint32_t kept = low_bits(count);
    bool is_negative = !(operation->modifiers & MOD_UNSIGNED) && value & (kept ^ kept >> 1);
    return is_negative ? value | ~kept : value & kept;
}

static uint32_t extreme(const Operation *operation, uint64_t a, uint64_t b, bool wants_lesser)
{
    return (uint32_t)((widen(operation, a) < widen(operation, b)) == wants_lesser ? a : b);
}

static uint32_t convert(const Operation *operation, uint32_t word)
{
    float number;
    memcpy(&number, &word, sizeof number);
    if (operation->kind == OP_TO_INTEGER)
        return isfinite(number) ? (uint32_t)(int64_t)CLAMP(number, -0x1p31F, 0x1.fffffep31F) : 0;
    if (operation->kind == OP_TO_FLOAT)
        number = (float)widen(operation, word);
    else
        number = number != 0 ? 1 / number : INFINITY;
    memcpy(&word, &number, sizeof word);
    return word;
}

static uint32_t compute_word(const Operation *operation, const LaneInput *input, uint32_t a,
                             uint32_t b, uint32_t c)
{
    switch (operation->kind) {
    case OP_SHIFT:
        return shift(operation->modifiers, a, b, c);
    case OP_SELECT:
        return input->predicates[0] ? a : b;
    case OP_EXTREME:
        return extreme(operation, a, b, input->predicates[0]);
    case OP_ADD_EXTREME:
        return extreme(operation, a + b, c, input->predicates[0]);
    case OP_ABSOLUTE:
        return (int32_t)a < 0 ? -a : a;
    case OP_PERMUTE:
        return permute(a, b, c);
    case OP_EXTEND:
        return extend(operation, a, b);
    case OP_MASK:
        return a >= 32 ? 0 : low_bits(b) << a;
    case OP_COUNT_BITS:
        return (uint32_t)__builtin_popcount(a);
    default:
        return convert(operation, a);
    }
}

LaneResult lane_compute(const Operation *operation, const LaneInput *input)
{
    uint64_t a = term(operation, input, 0);
    uint64_t b = term(operation, input, 1);
    uint64_t c = term(operation, input, 2);
    switch (operation->kind) {
    case OP_MOVE:
        return (LaneResult){a};
    case OP_ADD:
        return sum(a + b + c + carry_in(operation, input));
    case OP_MULTIPLY:
        return multiply(operation, input, a, b, c);
    case OP_SHIFT_ADD:
        return shift_add(operation, input, a, b);
    case OP_LOGIC: {
        uint32_t bits = apply_truth_table(input->words[3], (uint32_t)a, (uint32_t)b, (uint32_t)c);
        return (LaneResult){bits, {bits || input->predicates[0]}};
    }
    default:
        return (LaneResult){compute_word(operation, input, (uint32_t)a, (uint32_t)b, (uint32_t)c)};
    }
}

bool lane_compare(const Operation *operation, const LaneInput *input)
{
    int64_t a = widen(operation, term(operation, input, 0));
    int64_t b = widen(operation, term(operation, input, 1));
    if (a != b)
        return operation->modifiers & (a < b ? MOD_LESS : MOD_GREATER);
    /* Between equal upper halves, the lower ones decide. */
    if (operation->modifiers & MOD_CARRY)
        return input->predicates[1];
    return operation->modifiers & MOD_EQUAL;
}
