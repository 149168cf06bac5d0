#include "compare/metric.h"

#include "base/words.h"
#include "compare/effects.h"
#include "diff/verdict.h"
#include "listing/pattern.h"

#include <string.h>

enum { OPCODES_TO_NAME = 8, LONGEST_NAME_TO_SPELL = 100 };

static const MetricInfo infos[ALL_METRICS] = {
    [METRIC_INSTRUCTIONS] = {"instructions", "instructions", "instr", "instructions", ""},
    [METRIC_REGISTERS] = {"registers", "registers", "regs", "registers", ""},
    [METRIC_SPILLS] = {"spills", NULL, "spills", "B spilled", "", .is_bytes = true,
                       .is_waste = true},
    [METRIC_SHARED] = {"shared", "shared_bytes", "smem", "B shared", "", .is_bytes = true},
    [METRIC_STACK] = {"stack", "stack_bytes", "stack", "B stack", "", .is_bytes = true},
    [METRIC_CONSTANT] = {"constant", NULL, NULL, NULL, "", .is_bytes = true},
    [METRIC_OCCUPANCY] = {"occupancy", "occupancy", "occ", NULL, "%"},
    [METRIC_SPILL_STORES] = {"spill-stores", "spill_store_bytes", NULL, NULL, "", .is_bytes = true,
                             .is_waste = true},
    [METRIC_SPILL_LOADS] = {"spill-loads", "spill_load_bytes", NULL, NULL, "", .is_bytes = true,
                            .is_waste = true},
};

const MetricInfo *metric_info(Metric metric)
{
    return &infos[metric];
}

const char *metric_name(Metric metric)
{
    return infos[metric].name;
}

Metrics metrics_at_launch(const Kernel *kernel, Launch launch)
{
    static const Metric of_resource[RESOURCE_COUNT] = {
        [RESOURCE_REGISTERS] = METRIC_REGISTERS,
        [RESOURCE_SHARED_BYTES] = METRIC_SHARED,
        [RESOURCE_STACK_BYTES] = METRIC_STACK,
        [RESOURCE_SPILL_STORE_BYTES] = METRIC_SPILL_STORES,
        [RESOURCE_SPILL_LOAD_BYTES] = METRIC_SPILL_LOADS};
    Metrics metrics = {0};
    for (Metric metric = 0; metric < ALL_METRICS; metric++)
        metrics.values[metric] = UNKNOWN_AMOUNT;
    if (!kernel)
        return metrics;

    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        if (kernel->resources[resource] == UNKNOWN_AMOUNT)
            continue;
        metrics.values[of_resource[resource]] = kernel->resources[resource];
        metrics.bounds[of_resource[resource]] = kernel->bounds[resource];
    }
    metrics.values[METRIC_INSTRUCTIONS] = kernel_instruction_count(kernel);
    metrics.values[METRIC_SPILLS] = kernel_spill_bytes(kernel);
    metrics.bounds[METRIC_SPILLS] = metrics.bounds[METRIC_SPILL_STORES];
    if (kernel->is_entry && metrics.values[METRIC_SHARED] != UNKNOWN_AMOUNT) {
        metrics.values[METRIC_SHARED] +=
            (int)launch_complete(launch, kernel->launch).dynamic_shared;
        if (launch_lacks_shared_size(kernel, launch))
            metrics.bounds[METRIC_SHARED] = AT_LEAST;
    }
    Demand demand;
    if (demand_of(kernel, launch, &demand)) {
        metrics.values[METRIC_OCCUPANCY] = occupancy_percent(&demand);
        metrics.bounds[METRIC_OCCUPANCY] = occupancy_of(&demand).bound;
    }
    return metrics;
}

Metrics metrics_of_kernel(const Kernel *kernel)
{
    return metrics_at_launch(kernel, (Launch){0});
}

Metrics metrics_of_side(const KernelDiff *diff, int side)
{
    Metrics metrics = metrics_at_launch(diff->kernels[side], diff->launch);
    if (diff->kernels[side])
        metrics.values[METRIC_CONSTANT] = diff->footprints[side].constant_bytes;
    return metrics;
}

int metric_change(const Metrics sides[SIDE_COUNT], Metric metric)
{
    int before = sides[OLD].values[metric], after = sides[NEW].values[metric];
    return before == UNKNOWN_AMOUNT || after == UNKNOWN_AMOUNT ? 0 : after - before;
}

char *metric_figure(const Metrics *metrics, Metric metric)
{
    if (metrics->values[metric] == UNKNOWN_AMOUNT)
        return g_strdup("-");
    return g_strdup_printf("%s%d%s", bound_sign(metrics->bounds[metric]), metrics->values[metric],
                           infos[metric].unit);
}

char *metric_format(const Metrics sides[SIDE_COUNT], Metric metric)
{
    if (sides[NEW].values[metric] == UNKNOWN_AMOUNT)
        return metric_figure(&sides[OLD], metric);
    g_autofree char *figure = metric_figure(&sides[NEW], metric);
    int change = metric_change(sides, metric);
    if (!change)
        return g_steal_pointer(&figure);
    if (sides[OLD].bounds[metric] == EXACTLY && sides[NEW].bounds[metric] == EXACTLY)
        return g_strdup_printf("%s (%+d)", figure, change);
    g_autofree char *before = metric_figure(&sides[OLD], metric);
    return g_strdup_printf("%s (was %s)", figure, before);
}

char *kernel_diff_remarks(KernelDiff *diff)
{
    g_autoptr(GPtrArray) parts = words_new();
    const Kernel *before = diff->kernels[OLD], *after = diff->kernels[NEW];
    if (!before || !after)
        return g_strdup("");
    if (!g_str_equal(before->name, after->name)) {
        bool has_new_label = !g_str_equal(before->label, after->label);
        if (has_new_label || strlen(before->name) <= LONGEST_NAME_TO_SPELL)
            words_add_printf(parts, "was %s", has_new_label ? before->label : before->name);
        else
            words_add(parts, "new signature");
    }
    g_autofree char *reasons = words_join(diff->reasons, ", ");
    if (*reasons)
        words_add_printf(parts, "differs in %s", reasons);
    const GPtrArray *effects = effects_summary(diff);
    for (unsigned i = 0; i < effects->len; i++)
        words_add(parts, effects->pdata[i]);
    if (diff->moved)
        words_add_printf(parts, "%u moved", diff->moved);

    g_autoptr(GString) mix = g_string_new("");
    for (unsigned i = 0; i < MIN(diff->opcodes->len, OPCODES_TO_NAME); i++) {
        const OpcodeChange *each = &g_array_index(diff->opcodes, OpcodeChange, i);
        g_string_append_printf(mix, "%s%+d %s", i ? ", " : "", each->change, each->opcode);
    }
    if (mix->len)
        words_add_printf(parts, "%s%s", mix->str,
                         diff->opcodes->len > OPCODES_TO_NAME ? ", ..." : "");
    return words_join(parts, "; ");
}

static int most_changed_first(const void *a, const void *b)
{
    static const int ranks[] = {[VERDICT_CHANGED] = 0,
                                [VERDICT_ADDED] = 1,
                                [VERDICT_REMOVED] = 2,
                                [VERDICT_RENAMED_REGISTERS] = 3,
                                [VERDICT_IDENTICAL] = 4};
    return ranks[(*(KernelDiff *const *)a)->verdict] - ranks[(*(KernelDiff *const *)b)->verdict];
}

static Match match_pair(const char *pattern, const void *item)
{
    const KernelDiff *pair = item;
    Match match = MATCH_NONE;
    for (int side = OLD; side <= NEW; side++) {
        const Kernel *kernel = pair->kernels[side];
        Match own = kernel ? pattern_match(pattern, kernel->symbol, kernel->label) : MATCH_NONE;
        match = MAX(match, own);
    }
    return match;
}

GPtrArray *diff_select(Diff *diff, const char *pattern)
{
    GPtrArray *pairs = pattern_filter(pattern, diff->kernels, match_pair);
    for (unsigned i = 0; i < pairs->len; i++)
        kernel_diff_judge(pairs->pdata[i]);
    g_ptr_array_sort(pairs, most_changed_first);
    return pairs;
}
