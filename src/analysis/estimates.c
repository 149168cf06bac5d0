#include "analysis/estimates.h"

#include "analysis/doubles.h"

/* The calls of slow paths, the way that sin takes for huge arguments, and the copy of a shuffle
 * for a warp that has come apart. */
static bool *find_rare(const Listing *listing, const Flow *flow)
{
    const Kernel *kernel = flow->kernel;
    g_autofree uint8_t *doubles = doubles_classify(listing, kernel);
    bool *is_rare = g_new0(bool, kernel->length + 1);
    for (uint32_t i = 0; i < kernel->length; i++) {
        const char *text = kernel_instruction(kernel, i)->text;
        Token opcode = scan_opcode(text);
        bool calls = token_is(opcode, "CALL") &&
                     (flow_callee(flow, i) != NO_INSTRUCTION || has_modifier(text, ".ABS"));
        is_rare[i] = calls || doubles[i] == DOUBLE_TRIG || token_is(opcode, "ENDCOLLECTIVE");
    }
    return is_rare;
}

static int heaviest_first(const void *a, const void *b)
{
    const LoopCost *first = a, *second = b;
    if (first->is_spin != second->is_spin)
        return first->is_spin - second->is_spin;
    return (first->weight < second->weight) - (first->weight > second->weight);
}

Estimates *estimates_new(const Listing *listing, const Flow *flow, const Loops *loops,
                         Launch launch)
{
    Estimates *estimates = g_new(Estimates, 1);
    *estimates = (Estimates){.accesses = accesses_new(flow, loops, launch, false),
                             .loops = g_array_new(FALSE, FALSE, sizeof(LoopCost))};
    g_array_set_clear_func(estimates->loops, (GDestroyNotify)loop_cost_clear);
    g_autofree bool *is_rare = loops->all->len ? find_rare(listing, flow) : NULL;
    FOR_EACH(const CodeLoop, loop, loops->all) {
        LoopCost cost = loop_cost_of(flow, loops, loop, estimates->accesses, is_rare);
        /* The loops of a division's slow path, say. */
        if (loop->header >= flow_function_end(flow, 0))
            cost.weight = MIN(cost.weight, 1);
        g_array_append_val(estimates->loops, cost);
    }
    g_array_sort(estimates->loops, heaviest_first);
    return estimates;
}

void estimates_free(Estimates *estimates)
{
    if (!estimates)
        return;
    accesses_free(estimates->accesses);
    g_array_unref(estimates->loops);
    g_free(estimates);
}

const LoopCost *estimates_of_loop(const Estimates *estimates, const CodeLoop *loop)
{
    FOR_EACH_VALUE(const LoopCost, cost, estimates->loops)
        if (cost->header == loop->header)
            return cost;
    g_assert_not_reached();
}

const LoopCost *estimates_main_loop(const Estimates *estimates)
{
    const LoopCost *first = (const LoopCost *)estimates->loops->data;
    return estimates->loops->len && first->weight > 1 ? first : NULL;
}
