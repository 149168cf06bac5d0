#include "compare/metric.h"

#include "diff/verdict.h"
#include "listing/pattern.h"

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
