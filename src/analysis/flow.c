#include "analysis/flow.h"

#include "analysis/attributes.h"

#include <string.h>

static bool is_root(const Flow *flow, int index)
{
    for (unsigned i = 0; i < flow->roots->len; i++)
        if ((int)g_array_index(flow->roots, uint32_t, i) == index)
            return true;
    return false;
}

static void add_edge(Flow *flow, uint32_t from, int to)
{
    if (to != NO_INSTRUCTION && (uint32_t)to < flow->count)
        g_array_append_vals(flow->edges, &(Edge){{from, (uint32_t)to}}, 1);
}

/* Returns whether the next instruction can follow even if the guard holds. */
static bool add_branches(Flow *flow, uint32_t index, const char *text)
{
    Token opcode = scan_opcode(text);
    if (token_in(opcode, "BRA JMP")) {
        add_edge(flow, index, kernel_find_target(flow->kernel, text));
        return strchr(text, ',') || has_modifier(text, ".DIV .CONV");
    }
    if (token_in(opcode, "BRX BRXU JMX JMXU")) {
        g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        kernel_branch_targets(flow->kernel, kernel_instruction(flow->kernel, index)->address,
                              targets);
        FOR_EACH_VALUE(const uint32_t, address, targets)
            add_edge(flow, index, kernel_find_address(flow->kernel, *address));
        return false;
    }
    /* ptxas leaves some loops by a call that never returns. */
    if (token_is(opcode, "CALL") && !is_root(flow, kernel_find_target(flow->kernel, text)))
        add_edge(flow, index, kernel_find_target(flow->kernel, text));
    if (token_is(opcode, "EXIT"))
        return strchr(opcode.start, ' ') != NULL;
    return !token_is(opcode, "RET") && !(token_is(opcode, "BPT") && has_modifier(text, ".TRAP"));
}

static void index_edges(Flow *flow, Direction direction)
{
    const Edge *edges = (const Edge *)flow->edges->data;
    uint32_t *starts = flow->starts[direction] = g_new0(uint32_t, flow->count + 2);
    flow->neighbours[direction] = g_new(uint32_t, flow->edges->len + 1);
    for (unsigned i = 0; i < flow->edges->len; i++)
        starts[edges[i].ends[direction] + 2]++;
    for (uint32_t i = 2; i < flow->count + 2; i++)
        starts[i] += starts[i - 1];
    for (unsigned i = 0; i < flow->edges->len; i++)
        flow->neighbours[direction][starts[edges[i].ends[direction] + 1]++] =
            edges[i].ends[!direction];
}

Flow *flow_new(const Kernel *kernel)
{
    Flow *flow = g_new(Flow, 1);
    *flow = (Flow){.kernel = kernel,
                   .count = kernel->length,
                   .edges = g_array_new(FALSE, FALSE, sizeof(Edge)),
                   .roots = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    if (flow->count)
        g_array_append_vals(flow->roots, &(uint32_t){0}, 1);
    FOR_EACH_VALUE(const Label, label, kernel->labels)
        if (label->is_function && label->instruction > 0 && label->instruction < flow->count)
            g_array_append_vals(flow->roots, &label->instruction, 1);
    for (uint32_t i = 0, end = 0; i < flow->count; i++) {
        const char *text = kernel_instruction(kernel, i)->text;
        end = i == end ? flow_function_end(flow, i) : end;
        if ((add_branches(flow, i, text) || is_guarded(text)) && i + 1 < end)
            add_edge(flow, i, (int)i + 1);
    }
    index_edges(flow, FORWARD);
    index_edges(flow, BACKWARD);
    return flow;
}

void flow_free(Flow *flow)
{
    for (Direction direction = FORWARD; direction <= BACKWARD; direction++) {
        g_free(flow->starts[direction]);
        g_free(flow->neighbours[direction]);
    }
    g_array_unref(flow->edges);
    g_array_unref(flow->roots);
    g_free(flow);
}

int flow_callee(const Flow *flow, uint32_t index)
{
    const char *text = kernel_instruction(flow->kernel, index)->text;
    int target =
        opcode_in(text, "CALL CAL") ? kernel_find_target(flow->kernel, text) : NO_INSTRUCTION;
    return is_root(flow, target) ? target : NO_INSTRUCTION;
}

uint32_t flow_function_end(const Flow *flow, uint32_t root)
{
    for (unsigned i = 0; i < flow->roots->len; i++)
        if (g_array_index(flow->roots, uint32_t, i) > root)
            return g_array_index(flow->roots, uint32_t, i);
    return flow->count;
}

static int compare_indices(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

GArray *flow_search(const Flow *flow, uint32_t start, Direction direction, FlowTest test,
                    const void *data)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (start >= flow->count)
        return found;
    g_autofree bool *is_seen = g_new0(bool, flow->count);
    g_autofree uint32_t *pending = g_new(uint32_t, flow->count + 1);
    pending[0] = start;
    for (uint32_t count = 1; count;) {
        uint32_t from = pending[--count];
        for (uint32_t i = flow->starts[direction][from]; i < flow->starts[direction][from + 1];
             i++) {
            uint32_t next = flow->neighbours[direction][i];
            if (is_seen[next])
                continue;
            is_seen[next] = true;
            unsigned outcome = test(flow, next, data);
            if (outcome & FLOW_MATCHES)
                g_array_append_val(found, next);
            if (!(outcome & FLOW_STOPS))
                pending[count++] = next;
        }
    }
    g_array_sort(found, compare_indices);
    return found;
}

GArray *flow_branch_targets(const Flow *flow, uint32_t index)
{
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (index >= flow->count)
        return targets;
    for (uint32_t i = flow->starts[FORWARD][index]; i < flow->starts[FORWARD][index + 1]; i++)
        if (flow->neighbours[FORWARD][i] != index + 1)
            g_array_append_val(targets, flow->neighbours[FORWARD][i]);
    g_array_sort(targets, compare_indices);
    return targets;
}
