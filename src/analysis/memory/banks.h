/* How many transactions one access of a warp takes: wavefronts of shared memory, or 32-byte sectors
 * of global memory. The rules are those that ncu counts by on an H100. */
#pragma once

#include "listing/kernel.h"

enum { BANK_COUNT_OF_SHARED = 32, BANK_BYTES = 4, SECTOR_BYTES = 32 };

typedef enum {
    GLOBAL_ACCESS,
    SHARED_LOAD,     /* neighbouring lanes that read the same can go together */
    SHARED_STORE,    /* matrices are moved like this too */
    SHARED_ATOMIC,   /* lanes take turns even at one word; so do those of cp.async */
    SHARED_EXCHANGE, /* compare and swap, which takes two passes */
} AccessRule;

typedef struct {
    AccessRule rule;
    unsigned bytes; /* for each lane */
    uint32_t lanes; /* those whose addresses count */
} AccessType;

/* Of an instruction's first or second address. False if it is neither shared nor global. */
bool access_type_of(const char *text, unsigned which, AccessType *type);

typedef struct {
    uint32_t addresses[WARP_SIZE];
    uint32_t active;
} WarpAccess;

typedef struct {
    unsigned transactions, ideal;
} AccessCount;

AccessCount access_count(const AccessType *type, const WarpAccess *access);

/* How many lanes shared memory serves at a time. */
unsigned lanes_in_phase(const AccessType *type);

/* The n of an n-way conflict, rounded up. */
static inline unsigned access_ways(AccessCount count)
{
    return (count.transactions + count.ideal - 1) / MAX(count.ideal, 1);
}
