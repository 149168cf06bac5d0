#include "compare/effects.h"

#include "analysis/live_registers.h"
#include "base/words.h"

Costs costs_of(Analysis *analysis, Launch launch)
{
    Costs costs = {.peak = UNKNOWN_AMOUNT,
                   .block_size = UNKNOWN_AMOUNT,
                   .metrics = metrics_at_launch(analysis ? analysis->kernel : NULL, launch)};
    if (!analysis)
        return costs;
    costs.peak = analysis_peak_count(analysis);
    BlockNeeds needs;
    if (block_needs_of(analysis->kernel, launch, &needs))
        costs.block_size = (int)needs.block_size;
    costs.loops = (int)analysis_loops(analysis)->all->len;
    g_autoptr(GArray) findings = findings_find(analysis, NULL);
    FOR_EACH_VALUE(const Finding, finding, findings)
        costs.findings[finding->kind] += (int)finding->count;
    costs.mix = analysis_mix(analysis, NULL);
    analysis_trim(analysis);
    return costs;
}

const GPtrArray *effects_summary(KernelDiff *pair)
{
    if (pair->effects)
        return pair->effects;
    GPtrArray *parts = pair->effects = words_new();
    if (pair->verdict != VERDICT_CHANGED)
        return parts;
    g_autoptr(Analysis) before = analysis_new(pair->listings[OLD], pair->kernels[OLD]);
    g_autoptr(Analysis) after = analysis_new(pair->listings[NEW], pair->kernels[NEW]);
    Costs was = costs_of(before, pair->launch), now = costs_of(after, pair->launch);
    if (metric_change((Metrics[]){was.metrics, now.metrics}, METRIC_OCCUPANCY)) {
        g_autofree char *old_figure = metric_figure(&was.metrics, METRIC_OCCUPANCY);
        g_autofree char *new_figure = metric_figure(&now.metrics, METRIC_OCCUPANCY);
        words_add_printf(parts, "occupancy %s at %d threads (was %s)", new_figure, now.block_size,
                         old_figure);
    }
    if (was.loops != now.loops)
        words_add_printf(parts, "loops %+d", now.loops - was.loops);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (was.findings[kind] != now.findings[kind])
            words_add_printf(parts, "%s %+d", finding_name(kind),
                             now.findings[kind] - was.findings[kind]);
    return parts;
}

void effects_set_launch(Diff *diff, Launch launch)
{
    FOR_EACH(KernelDiff, pair, diff->kernels) {
        pair->launch = launch;
        g_clear_pointer(&pair->effects, g_ptr_array_unref);
    }
}

Effects *effects_measure(DiffTarget *const sides[SIDE_COUNT], const GPtrArray *pairs, Launch launch,
                         GCancellable *cancel)
{
    Effects *effects = g_new(Effects, 1);
    effects->launch = launch;
    for (int side = OLD; side <= NEW; side++) {
        effects->analyses[side] =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)analysis_free);
        g_autoptr(GPtrArray) analyses = g_ptr_array_new();
        FOR_EACH(const KernelDiff, pair, pairs) {
            if (!pair->kernels[side])
                continue;
            Analysis *analysis = analysis_new(pair->listings[side], pair->kernels[side]);
            g_hash_table_insert(effects->analyses[side], (KernelDiff *)pair, analysis);
            g_ptr_array_add(analyses, analysis);
        }
        if (analyses->len)
            live_registers_count(analyses, sides[side]->build->recipe, cancel);
    }
    return effects;
}

void effects_free(Effects *effects)
{
    g_hash_table_unref(effects->analyses[OLD]);
    g_hash_table_unref(effects->analyses[NEW]);
    g_free(effects);
}
