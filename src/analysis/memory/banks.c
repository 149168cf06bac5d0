#include "analysis/memory/banks.h"

#include "listing/token.h"

#include <string.h>

enum { ROW_BYTES = BANK_COUNT_OF_SHARED * BANK_BYTES, MATRIX_ROWS = 8, MATRIX_ROW_BYTES = 16 };

static uint32_t first_lanes(unsigned count)
{
    return count >= WARP_SIZE ? UINT32_MAX : (1U << count) - 1;
}

static AccessRule atomic_rule(const char *text)
{
    if (has_modifier(text, ".CAS .CAST"))
        return SHARED_EXCHANGE;
    return has_modifier(text, ".POPC") ? SHARED_STORE : SHARED_ATOMIC;
}

bool access_type_of(const char *text, unsigned which, AccessType *type)
{
    Token opcode = scan_opcode(text);
    *type = (AccessType){.bytes = MAX(access_bytes(text), 1), .lanes = UINT32_MAX};
    if (token_is(opcode, "LDGSTS")) {
        type->rule = which ? GLOBAL_ACCESS : SHARED_ATOMIC;
        return true;
    }
    if (token_in(opcode, "LDSM STSM") && has_modifier(text, ".M88 .MT88")) {
        unsigned matrices = has_modifier(text, ".4") ? 4 : 1 + has_modifier(text, ".2");
        *type = (AccessType){SHARED_STORE, MATRIX_ROW_BYTES, first_lanes(matrices * MATRIX_ROWS)};
    } else if (token_is(opcode, "LDS")) {
        type->rule = SHARED_LOAD;
    } else if (token_is(opcode, "STS")) {
        type->rule = SHARED_STORE;
    } else if (token_is(opcode, "ATOMS")) {
        type->rule = atomic_rule(text);
    } else if (!token_in(opcode, "LDG STG ATOMG REDG RED")) {
        return false;
    }
    return which == 0;
}

/* How many different quotients the addresses of those lanes give. */
static unsigned count_distinct(const WarpAccess *access, uint32_t lanes, unsigned unit)
{
    uint32_t seen[WARP_SIZE];
    unsigned count = 0;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t quotient = access->addresses[__builtin_ctz(lanes)] / unit;
        unsigned place = count;
        while (place && seen[place - 1] != quotient)
            place--;
        if (!place)
            seen[count++] = quotient;
    }
    return count;
}

/* The most different words that those lanes want of any one bank. */
static unsigned fullest_bank(const AccessType *type, const WarpAccess *access, uint32_t lanes)
{
    unsigned unit = MAX(type->bytes, BANK_BYTES);
    uint32_t users[BANK_COUNT_OF_SHARED] = {0}; /* lanes, one for each word */
    unsigned most = 0;
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = (unsigned)__builtin_ctz(lanes);
        uint32_t word = access->addresses[lane] / unit;
        uint32_t *bank = &users[word * unit % ROW_BYTES / BANK_BYTES];
        uint32_t others = type->rule < SHARED_ATOMIC ? *bank : 0;
        while (others && access->addresses[__builtin_ctz(others)] / unit != word)
            others &= others - 1;
        if (!others)
            *bank |= 1U << lane;
        most = MAX(most, (unsigned)__builtin_popcount(*bank));
    }
    return most;
}

/* Whether each of those lanes reads the same as the lane `distance` away. */
static bool lanes_pair_up(const WarpAccess *access, uint32_t lanes, unsigned distance)
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        if (lanes >> lane & lanes >> (lane ^ distance) & 1 &&
            access->addresses[lane] != access->addresses[lane ^ distance])
            return false;
    return true;
}

unsigned lanes_in_phase(const AccessType *type)
{
    return CLAMP(ROW_BYTES / type->bytes, 1, WARP_SIZE);
}

/* Two phases of a wide load go as one if their lanes pair up and no bank is wanted twice. */
static AccessCount count_two_phases(const AccessType *type, const WarpAccess *access,
                                    uint32_t first, uint32_t second)
{
    AccessCount apart = {fullest_bank(type, access, first) + fullest_bank(type, access, second),
                         (first != 0) + (second != 0)};
    uint32_t both = first | second;
    bool can_join = type->rule == SHARED_LOAD && apart.transactions == 2 && apart.ideal == 2 &&
                    (lanes_pair_up(access, both, 1) || lanes_pair_up(access, both, 2));
    return can_join && fullest_bank(type, access, both) == 1 ? (AccessCount){1, 1} : apart;
}

AccessCount access_count(const AccessType *type, const WarpAccess *access)
{
    uint32_t lanes = access->active & type->lanes;
    if (type->rule == GLOBAL_ACCESS) {
        unsigned bytes = count_distinct(access, lanes, type->bytes) * type->bytes;
        return (AccessCount){count_distinct(access, lanes, SECTOR_BYTES),
                             (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES};
    }
    AccessCount count = {0};
    unsigned phase = lanes_in_phase(type), passes = type->rule == SHARED_EXCHANGE ? 2 : 1;
    for (unsigned first = 0; first < WARP_SIZE; first += 2 * phase) {
        uint32_t second = first + phase < WARP_SIZE ? first_lanes(phase) << (first + phase) : 0;
        AccessCount part =
            count_two_phases(type, access, lanes & first_lanes(phase) << first, lanes & second);
        count.transactions += passes * part.transactions;
        count.ideal += passes * part.ideal;
    }
    return count;
}
