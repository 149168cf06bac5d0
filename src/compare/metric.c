#include "compare/metric.h"

#include "analysis/findings.h"

Metrics metrics_of_side(const KernelDiff *diff, int side)
{
    Metrics metrics = metrics_at_launch(diff->kernels[side], diff->launch);
    if (diff->kernels[side])
        metrics.values[METRIC_CONSTANT] = diff->footprints[side].constant_bytes;
    return metrics;
}

Metrics metrics_of_side_analysed(const KernelDiff *diff, int side)
{
    Metrics metrics =
        metrics_with_analysis(diff->listings[side], diff->kernels[side], diff->launch);
    metrics.values[METRIC_CONSTANT] = metrics_of_side(diff, side).values[METRIC_CONSTANT];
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
