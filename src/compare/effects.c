#include "compare/effects.h"

#include "analysis/live_registers.h"
#include "base/drawing.h"
#include "base/words.h"

Costs costs_of(Analysis *analysis, Launch launch)
{
    Costs costs = {.peak = UNKNOWN_AMOUNT,
                   .block_size = UNKNOWN_AMOUNT,
                   .metrics = metrics_at_launch(analysis ? analysis->kernel : NULL, launch)};
    if (!analysis)
        return costs;
    analysis->launch = launch;
    metrics_add_analysis(&costs.metrics, analysis);
    costs.peak = analysis_peak_count(analysis);
    BlockNeeds needs;
    if (block_needs_of(analysis->kernel, launch, &needs))
        costs.block_size = (int)needs.block_size;
    costs.loops = (int)analysis_loops(analysis)->all->len;
    g_autoptr(GArray) findings = findings_find(analysis, NULL);
    FOR_EACH_VALUE(const Finding, finding, findings) {
        costs.findings[finding->kind] += (int)finding->count;
        if (finding->kind == FINDING_BANK_CONFLICT)
            costs.worst_conflict = MAX(costs.worst_conflict, access_ways(finding->access));
    }
    costs.mix = analysis_mix(analysis, NULL);
    analysis_trim(analysis);
    return costs;
}

static void add_if_worse(GPtrArray *parts, const Metrics sides[SIDE_COUNT], Metric metric,
                         int direction)
{
    if (metric_change(sides, metric) * direction <= 0)
        return;
    g_autofree char *before = metric_figure(&sides[OLD], metric);
    g_autofree char *after = metric_figure(&sides[NEW], metric);
    words_add_printf(parts, "%s %s%s (was %s)", metric_name(metric), after,
                     metric_info(metric)->is_bytes ? " B" : "", before);
}

/* More of the narrow ones in the place of wide ones; a mere change in number does not count. */
static void add_narrower_accesses(GPtrArray *parts, const Mix *was, const Mix *now)
{
    for (OpcodeClass class = CLASS_GLOBAL; class <= CLASS_SHARED; class ++) {
        for (Access access = 0; access < ACCESS_COUNT; access++) {
            MixKind narrowest = (class * ACCESS_COUNT + access) * WIDTH_COUNT;
            bool has_more_narrow = false;
            for (MixKind kind = narrowest; kind < narrowest + WIDTH_COUNT; kind++) {
                g_autofree char *name = mix_kind_name(kind);
                if (has_more_narrow && now->counts[kind] < was->counts[kind])
                    words_add_printf(parts, "narrower accesses (%s: %u, was %u)", name,
                                     now->counts[kind], was->counts[kind]);
                has_more_narrow |= now->counts[kind] > was->counts[kind];
            }
        }
    }
}

static void find_worse(GPtrArray *parts, const Costs *was, const Costs *now)
{
    const Metrics sides[SIDE_COUNT] = {was->metrics, now->metrics};
    add_if_worse(parts, sides, METRIC_SPILLS, 1);
    if (!parts->len)
        add_if_worse(parts, sides, METRIC_STACK, 1);
    add_if_worse(parts, sides, METRIC_OCCUPANCY, -1);
    add_narrower_accesses(parts, &was->mix, &now->mix);
    for (FindingKind kind = FINDING_SPILL + 1; kind < FINDING_KIND_COUNT; kind++)
        if (now->findings[kind] && !was->findings[kind])
            words_add_printf(parts, "new %s", finding_name(kind));
}

static void add_cycles(GPtrArray *parts, const Costs *was, const Costs *now)
{
    int before = was->metrics.values[METRIC_CYCLES], after = now->metrics.values[METRIC_CYCLES];
    g_autofree char *arrow = drawing_for_locale("→");
    if (before > 0 && after > 0 && before != after)
        words_add_printf(parts, "main loop %d %s %d cycles", before, arrow, after);
}

/* A conflict whose count has merely become unknown is not said to be gone. */
static void add_conflicts(GPtrArray *parts, const Costs *was, const Costs *now)
{
    unsigned before = was->worst_conflict, after = now->worst_conflict;
    int change = metric_change((Metrics[]){was->metrics, now->metrics}, METRIC_CONFLICTS);
    bool is_unsure = now->metrics.bounds[METRIC_CONFLICTS] != EXACTLY;
    if (before && !after)
        words_add_printf(parts, "a %u-way conflict is %s", before,
                         is_unsure ? "no longer seen" : "gone");
    else if (after && !before)
        words_add_printf(parts, "a %u-way conflict is new", after);
    else if (before != after)
        words_add_printf(parts, "the worst conflict is %u-way (was %u-way)", after, before);
    else if (change)
        words_add_printf(parts, "conflicts %+d", change);
}

const GPtrArray *effects_worse(KernelDiff *pair)
{
    effects_summary(pair);
    return pair->worse;
}

const GPtrArray *effects_summary(KernelDiff *pair)
{
    if (pair->effects)
        return pair->effects;
    GPtrArray *parts = pair->effects = words_new();
    pair->worse = words_new();
    if (pair->verdict == VERDICT_ADDED && kernel_spill_bytes(pair->kernels[NEW]) > 0)
        words_add_printf(pair->worse, "new, and spills %d B",
                         kernel_spill_bytes(pair->kernels[NEW]));
    if (pair->verdict != VERDICT_CHANGED)
        return parts;
    g_autoptr(Analysis) before = analysis_new(pair->listings[OLD], pair->kernels[OLD]);
    g_autoptr(Analysis) after = analysis_new(pair->listings[NEW], pair->kernels[NEW]);
    Costs was = costs_of(before, pair->launch), now = costs_of(after, pair->launch);
    find_worse(pair->worse, &was, &now);
    if (metric_change((Metrics[]){was.metrics, now.metrics}, METRIC_OCCUPANCY)) {
        g_autofree char *old_figure = metric_figure(&was.metrics, METRIC_OCCUPANCY);
        g_autofree char *new_figure = metric_figure(&now.metrics, METRIC_OCCUPANCY);
        words_add_printf(parts, "occupancy %s at %d threads (was %s)", new_figure, now.block_size,
                         old_figure);
    }
    add_cycles(parts, &was, &now);
    add_conflicts(parts, &was, &now);
    if (was.loops != now.loops)
        words_add_printf(parts, "loops %+d", now.loops - was.loops);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (was.findings[kind] != now.findings[kind] && kind != FINDING_BANK_CONFLICT)
            words_add_printf(parts, "%s %+d", finding_name(kind),
                             now.findings[kind] - was.findings[kind]);
    return parts;
}

void effects_set_launch(Diff *diff, Launch launch)
{
    FOR_EACH(KernelDiff, pair, diff->kernels) {
        pair->launch = launch;
        g_clear_pointer(&pair->effects, g_ptr_array_unref);
        g_clear_pointer(&pair->worse, g_ptr_array_unref);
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
