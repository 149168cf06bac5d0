/* What each shared and global access of a kernel costs one warp. */
#pragma once

#include "analysis/loops.h"
#include "analysis/memory/banks.h"
#include "analysis/memory/trial.h"

typedef enum {
    COUNT_IS_KNOWN,
    COUNT_IS_FLOOR,     /* cp.async takes more where its source is scattered */
    COUNT_VARIES,       /* among warps, blocks or turns */
    COUNT_NEEDS_SHAPE,  /* of the block */
    COUNT_NEEDS_STRIDE, /* that parameters give */
    COUNT_NEEDS_OFFSET, /* likewise, or data that all lanes share */
    COUNT_NEEDS_DATA,
    COUNT_NOT_FOLLOWED, /* through some instruction */
    COUNT_NOT_REACHED,
} CountState;

typedef struct {
    uint32_t instruction;
    AccessType type;
    CountState state;
    AccessCount least, most; /* by their excess over the ideal; zero where no trial gave one */
    bool is_partial;         /* some lanes are always idle */
    Dependence depends;
    WarpAccess example; /* that took the most */
    GArray *samples;    /* WarpAccess, if they were asked for; else NULL */
} MemoryAccess;

typedef struct {
    GArray *all; /* MemoryAccess, by instruction; cp.async has its global one first */
    BlockShape shape;
} Accesses;

Accesses *accesses_new(const Flow *flow, const Loops *loops, Launch launch, bool keeps_samples);
void accesses_free(Accesses *accesses);

/* An instruction's first (0) or second (1); or NULL. */
const MemoryAccess *accesses_at(const Accesses *accesses, uint32_t instruction, unsigned which);

static inline bool access_is_shared(const MemoryAccess *access)
{
    return access->type.rule != GLOBAL_ACCESS;
}

/* A bank conflict, or at least twice the sectors that the bytes would fit in; in every trial. */
bool access_is_wasteful(const MemoryAccess *access);
