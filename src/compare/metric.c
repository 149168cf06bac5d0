#include "compare/metric.h"

#include "base/words.h"
#include "compare/effects.h"
#include "diff/verdict.h"
#include "listing/pattern.h"

#include <string.h>

enum { OPCODES_TO_NAME = 8, LONGEST_NAME_TO_SPELL = 100 };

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
