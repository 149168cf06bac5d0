#include "analysis/loops.h"

#include <string.h>

/* Instructions are ranked in postorder, from 1. Rank 0 is for those that nothing reaches, and the
 * highest for a made-up one ahead of all functions. */
typedef struct {
    const Flow *flow;
    uint32_t *rank_of, *at_rank, *dominators; /* the last is by rank, and holds ranks */
    uint32_t top;
} Ranking;

static void rank_from(Ranking *ranking, uint32_t root, uint32_t *stack, uint32_t *edges_taken)
{
    const Flow *flow = ranking->flow;
    stack[0] = root;
    for (uint32_t height = !edges_taken[root]; height > 0;) {
        uint32_t index = stack[height - 1],
                 edge = flow->starts[FORWARD][index] + edges_taken[index]++;
        if (edge == flow->starts[FORWARD][index + 1]) {
            ranking->at_rank[ranking->rank_of[index] = ranking->top++] = index;
            height--;
        } else if (!edges_taken[flow->neighbours[FORWARD][edge]]) {
            stack[height++] = flow->neighbours[FORWARD][edge];
        }
    }
}

static uint32_t common_dominator(const Ranking *ranking, uint32_t a, uint32_t b)
{
    while (a != b)
        if (a < b)
            a = ranking->dominators[a];
        else
            b = ranking->dominators[b];
    return a;
}

/* The iteration of Cooper, Harvey and Kennedy. */
static void find_dominators(Ranking *ranking)
{
    const Flow *flow = ranking->flow;
    FOR_EACH_VALUE(const uint32_t, root, flow->roots)
        ranking->dominators[ranking->rank_of[*root]] = ranking->top;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t rank = ranking->top - 1; rank > 0; rank--) {
            uint32_t index = ranking->at_rank[rank], best = ranking->dominators[rank];
            for (uint32_t i = flow->starts[BACKWARD][index]; i < flow->starts[BACKWARD][index + 1];
                 i++) {
                uint32_t before = ranking->rank_of[flow->neighbours[BACKWARD][i]];
                if (ranking->dominators[before])
                    best = best ? common_dominator(ranking, best, before) : before;
            }
            has_changed |= best != ranking->dominators[rank];
            ranking->dominators[rank] = best;
        }
    }
}

/* Walks back from the branches that close a loop. The loops inside it have been found before. */
static void claim_body(Loops *loops, const Ranking *ranking, uint32_t header, GArray *pending)
{
    const Flow *flow = ranking->flow;
    CodeLoop *loop = loops->of[header] = g_new(CodeLoop, 1);
    *loop = (CodeLoop){.header = header, .is_innermost = true};
    for (unsigned i = 0; i < pending->len; i++)
        loop->latch = MAX(loop->latch, g_array_index(pending, uint32_t, i));
    while (pending->len) {
        uint32_t index = g_array_index(pending, uint32_t, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        CodeLoop *inner = loops->of[index];
        while (inner && inner->parent)
            inner = inner->parent;
        if (inner == loop || !ranking->rank_of[index])
            continue;
        *(inner ? &inner->parent : &loops->of[index]) = loop;
        loop->is_innermost &= !inner;
        const uint32_t *start = flow->starts[BACKWARD] + (inner ? inner->header : index);
        g_array_append_vals(pending, flow->neighbours[BACKWARD] + start[0], start[1] - start[0]);
    }
}

static void find_loops(Loops *loops, const Ranking *ranking)
{
    const Flow *flow = ranking->flow;
    g_autoptr(GArray) latches = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t rank = 1; rank < ranking->top; rank++) {
        uint32_t header = ranking->at_rank[rank];
        for (uint32_t i = flow->starts[BACKWARD][header]; i < flow->starts[BACKWARD][header + 1];
             i++) {
            uint32_t latch = flow->neighbours[BACKWARD][i], above = ranking->rank_of[latch];
            while (above && above < rank)
                above = ranking->dominators[above];
            if (above == rank)
                g_array_append_val(latches, latch);
        }
        if (latches->len)
            claim_body(loops, ranking, header, latches);
    }
}

Loops *loops_new(const Flow *flow)
{
    size_t size = flow->count + 2;
    g_autofree uint32_t *room = g_new0(uint32_t, 5 * size);
    Ranking ranking = {.flow = flow,
                       .rank_of = room,
                       .at_rank = room + size,
                       .dominators = room + 2 * size,
                       .top = 1};
    FOR_EACH_VALUE(const uint32_t, root, flow->roots)
        rank_from(&ranking, *root, room + 3 * size, room + 4 * size);
    find_dominators(&ranking);

    Loops *loops = g_new(Loops, 1);
    *loops = (Loops){g_ptr_array_new_with_free_func(g_free), g_new0(CodeLoop *, size), flow->count};
    loops->ranks = memcpy(g_new(uint32_t, size), ranking.rank_of, size * sizeof *room);
    find_loops(loops, &ranking);
    for (uint32_t i = 0; i < flow->count; i++) {
        CodeLoop *own = loops->of[i];
        bool is_header = own && own->header == i;
        if (is_header)
            g_ptr_array_add(loops->all, own);
        for (CodeLoop *loop = own; loop; loop = loop->parent) {
            if (!loop->size++)
                loop->first = i;
            loop->end = i + 1;
            own->depth += is_header;
        }
    }
    return loops;
}

void loops_free(Loops *loops)
{
    g_ptr_array_unref(loops->all);
    g_free(loops->ranks);
    g_free(loops->of);
    g_free(loops);
}

bool loop_contains(const Loops *loops, const CodeLoop *loop, uint32_t index)
{
    const CodeLoop *around = loop_at(loops, index);
    while (around && around != loop)
        around = around->parent;
    return around != NULL;
}

char *loop_describe(const CodeLoop *loop)
{
    return g_strdup_printf("loop of %u instruction%s, depth %u%s", loop->size, plural(loop->size),
                           loop->depth, loop->is_innermost ? ", innermost" : "");
}
