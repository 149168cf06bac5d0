#include "analysis/cycles/turn.h"

#include <stdlib.h>

enum { RARE_PENALTY = 100000, NOT_REACHED = G_MININT32 };

static int compare_ranks(const void *a, const void *b, void *loops)
{
    const uint32_t *ranks = ((const Loops *)loops)->ranks;
    return (int)ranks[*(const uint32_t *)b] - (int)ranks[*(const uint32_t *)a];
}

Turn turn_of(const Flow *flow, const Loops *loops, const CodeLoop *loop, const bool *is_rare)
{
    g_autoptr(GArray) body = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = loop->first; i < loop->end; i++)
        if (loop_contains(loops, loop, i))
            g_array_append_val(body, i);
    g_array_sort_with_data(body, compare_ranks, (void *)loops);

    /* Both are by instruction, from the loop's first. */
    g_autofree int64_t *lengths = g_new(int64_t, loop->end - loop->first);
    g_autofree uint32_t *before = g_new0(uint32_t, loop->end - loop->first);
    for (uint32_t i = loop->first; i < loop->end; i++)
        lengths[i - loop->first] = i == loop->header ? 0 : NOT_REACHED;
    uint32_t last = loop->header;
    int64_t longest = NOT_REACHED;
    FOR_EACH_VALUE(const uint32_t, index, body) {
        int64_t length = lengths[*index - loop->first];
        if (length == NOT_REACHED)
            continue;
        length += is_rare[*index] ? -RARE_PENALTY : 1;
        length = MAX(length, NOT_REACHED + 1);
        for (uint32_t edge = flow->starts[FORWARD][*index];
             edge < flow->starts[FORWARD][*index + 1]; edge++) {
            uint32_t next = flow->neighbours[FORWARD][edge];
            if (next == loop->header && length > longest) {
                longest = length;
                last = *index;
            }
            bool goes_on =
                loops->ranks[next] < loops->ranks[*index] && loop_contains(loops, loop, next);
            if (goes_on && length > lengths[next - loop->first]) {
                lengths[next - loop->first] = length;
                before[next - loop->first] = *index;
            }
        }
    }
    g_array_set_size(body, 0);
    for (uint32_t index = last;; index = before[index - loop->first]) {
        g_array_append_val(body, index);
        if (index == loop->header)
            break;
    }
    g_array_sort_with_data(body, compare_ranks, (void *)loops);
    bool has_other_paths = body->len < loop->size;
    return (Turn){g_steal_pointer(&body), has_other_paths};
}
