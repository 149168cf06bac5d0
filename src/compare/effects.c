#include "compare/effects.h"

#include "analysis/findings.h"
#include "analysis/live_registers.h"
#include "base/words.h"
#include "compare/metric.h"

/* Each is UNKNOWN_AMOUNT where it is not known. */
typedef struct {
    int peak, block_size, loops;
    Metrics metrics;
    int findings[FINDING_KIND_COUNT];
    Mix mix;
} Costs;

static Costs costs_of(Analysis *analysis, Launch launch)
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
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        costs.findings[finding->kind] += (int)finding->count;
    }
    costs.mix = analysis_mix(analysis, NULL);
    analysis_trim(analysis);
    return costs;
}

GPtrArray *effects_summarise(const KernelDiff *pair, Launch launch)
{
    GPtrArray *parts = words_new();
    if (pair->verdict != VERDICT_CHANGED)
        return parts;
    g_autoptr(Analysis) before = analysis_new(pair->listings[OLD], pair->kernels[OLD]);
    g_autoptr(Analysis) after = analysis_new(pair->listings[NEW], pair->kernels[NEW]);
    Costs was = costs_of(before, launch), now = costs_of(after, launch);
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

const GPtrArray *effects_summary(KernelDiff *pair)
{
    if (!pair->effects)
        pair->effects = effects_summarise(pair, pair->launch);
    return pair->effects;
}

void effects_set_launch(Diff *diff, Launch launch)
{
    for (unsigned i = 0; i < diff->kernels->len; i++) {
        KernelDiff *pair = diff->kernels->pdata[i];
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
        for (unsigned i = 0; i < pairs->len; i++) {
            const KernelDiff *pair = pairs->pdata[i];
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

static void add_row(GPtrArray *lines, const char *name, int was, int now)
{
    if (MAX(was, now) <= 0)
        return;
    GString *line = g_string_new("");
    g_string_printf(line, "  %-24s", name);
    g_string_append_printf(line, was == UNKNOWN_AMOUNT ? "       -" : "%8d", was);
    g_string_append_printf(line, now == UNKNOWN_AMOUNT ? "       -" : "%8d", now);
    if (was != now && MIN(was, now) != UNKNOWN_AMOUNT)
        g_string_append_printf(line, "%+8d", now - was);
    g_ptr_array_add(lines, g_string_free(line, FALSE));
}

static void add_occupancy_row(GPtrArray *lines, const Metrics *was, const Metrics *now)
{
    if (was->bounds[METRIC_OCCUPANCY] == EXACTLY && now->bounds[METRIC_OCCUPANCY] == EXACTLY) {
        add_row(lines, "occupancy, %", was->values[METRIC_OCCUPANCY],
                now->values[METRIC_OCCUPANCY]);
        return;
    }
    GString *line = g_string_new("");
    g_string_printf(line, "  %-24s", "occupancy");
    for (int side = OLD; side <= NEW; side++) {
        g_autofree char *figure = metric_figure(side == OLD ? was : now, METRIC_OCCUPANCY);
        g_string_append_printf(line, "%*s%s", 8 - (int)g_utf8_strlen(figure, -1), "", figure);
    }
    g_ptr_array_add(lines, g_string_free(line, FALSE));
}

GPtrArray *effects_report(Effects *effects, const KernelDiff *pair)
{
    Costs was = costs_of(g_hash_table_lookup(effects->analyses[OLD], pair), effects->launch);
    Costs now = costs_of(g_hash_table_lookup(effects->analyses[NEW], pair), effects->launch);
    GPtrArray *lines = words_new();
    words_add_printf(lines, "%-26s%8s%8s", "Costs", "old", "new");
    add_row(lines, "most live registers", was.peak, now.peak);
    add_occupancy_row(lines, &was.metrics, &now.metrics);
    add_row(lines, "  at a block size of", was.block_size, now.block_size);
    add_row(lines, "loops", was.loops, now.loops);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        add_row(lines, finding_name(kind), was.findings[kind], now.findings[kind]);
    words_add(lines, "Mix");
    for (MixKind kind = 0; kind < MIX_KIND_COUNT; kind++) {
        g_autofree char *name = mix_kind_name(kind);
        add_row(lines, name, (int)was.mix.counts[kind], (int)now.mix.counts[kind]);
    }
    return lines;
}
