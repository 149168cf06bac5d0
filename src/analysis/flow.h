/* Which instruction of a kernel can run after which. A call goes on to the next instruction: the
 * functions that share the kernel's section are graphs of their own. */
#pragma once

#include "listing/kernel.h"

typedef enum { FORWARD, BACKWARD } Direction;

typedef struct {
    uint32_t ends[2]; /* from, to */
} Edge;

typedef struct {
    const Kernel *kernel;
    uint32_t count;
    GArray *edges; /* Edge */
    GArray *roots; /* uint32_t: where functions begin, ascending */
    /* By direction: those next to instruction i are neighbours[starts[i]] up to starts[i + 1]. */
    uint32_t *starts[2], *neighbours[2];
} Flow;

Flow *flow_new(const Kernel *kernel);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)

/* The first instruction of the function that an instruction calls, if that is in this kernel. */
int flow_callee(const Flow *flow, uint32_t index);
/* The instruction after the last of the function that begins at `root`. */
uint32_t flow_function_end(const Flow *flow, uint32_t root);

/* Where else than to the next one an instruction may go (uint32_t, ascending). */
GArray *flow_branch_targets(const Flow *flow, uint32_t index);

enum { FLOW_MATCHES = 1, FLOW_STOPS = 2 };
typedef unsigned (*FlowTest)(const Flow *flow, uint32_t index, const void *data);

/* The instructions (uint32_t, ascending) that match on any path from `start`. */
GArray *flow_search(const Flow *flow, uint32_t start, Direction direction, FlowTest test,
                    const void *data);

static inline bool is_guarded(const char *text)
{
    return *text == '@';
}
