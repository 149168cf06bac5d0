/* Natural loops: those with one way in. A branch backwards is not enough, since ptxas puts rare
 * paths at the end and jumps back from there. */
#pragma once

#include "analysis/flow.h"

typedef struct CodeLoop {
    uint32_t header;
    uint32_t latch;      /* the last of the instructions that lead back to the header */
    uint32_t size;       /* in instructions, with the loops inside */
    uint32_t first, end; /* all of them lie between these, perhaps among others */
    unsigned depth;
    bool is_innermost;
    struct CodeLoop *parent;
} CodeLoop;

typedef struct {
    GPtrArray *all; /* CodeLoop, by header */
    CodeLoop **of;  /* by instruction: the innermost around it, or NULL */
    uint32_t count;
    uint32_t *ranks; /* by instruction: but for loops, each is above all that can follow it */
} Loops;

Loops *loops_new(const Flow *flow);
void loops_free(Loops *loops);

static inline const CodeLoop *loop_at(const Loops *loops, uint32_t index)
{
    return index < loops->count ? loops->of[index] : NULL;
}

static inline unsigned loop_depth(const Loops *loops, uint32_t index)
{
    return loop_at(loops, index) ? loop_at(loops, index)->depth : 0;
}

bool loop_contains(const Loops *loops, const CodeLoop *loop, uint32_t index);
/* "loop of 45 instructions, depth 2, innermost" */
char *loop_describe(const CodeLoop *loop);
