#include "compare/effects.h"

#include "analysis/findings.h"
#include "base/words.h"
#include "build/pressure.h"

/* Each is UNKNOWN_AMOUNT where it is not known. */
typedef struct {
    int peak, occupancy, block_size, loops;
    int findings[FINDING_KIND_COUNT];
    Mix mix;
} Costs;

static Costs costs_of(Analysis *analysis, Launch launch)
{
    Costs costs = {UNKNOWN_AMOUNT, UNKNOWN_AMOUNT, UNKNOWN_AMOUNT};
    if (!analysis)
        return costs;
    int peak = analysis_peak(analysis);
    costs.peak = peak == NO_INSTRUCTION ? UNKNOWN_AMOUNT : analysis->live[peak];
    Demand demand;
    if (demand_of(analysis->kernel, launch, &demand)) {
        costs.occupancy = (int)(occupancy_of(&demand).percent + 0.5);
        costs.block_size = (int)demand.block_size;
    }
    costs.loops = (int)analysis_loops(analysis)->all->len;
    g_autoptr(GArray) findings = findings_find(analysis, NULL);
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        costs.findings[finding->kind] += (int)finding->count;
    }
    costs.mix = analysis_mix(analysis, NULL);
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
    Costs was = costs_of(before, (Launch){0}), now = costs_of(after, (Launch){0});
    if (was.occupancy != now.occupancy && MIN(was.occupancy, now.occupancy) != UNKNOWN_AMOUNT)
        words_add_printf(parts, "occupancy %d%% at %d threads (was %d%%)", now.occupancy,
                         now.block_size, was.occupancy);
    if (was.loops != now.loops)
        words_add_printf(parts, "loops %+d", now.loops - was.loops);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (was.findings[kind] != now.findings[kind])
            words_add_printf(parts, "%s %+d", finding_name(kind),
                             now.findings[kind] - was.findings[kind]);
    return parts;
}

Effects *effects_measure(Contender *const sides[SIDE_COUNT], const GPtrArray *pairs, Launch launch,
                         GCancellable *cancel)
{
    Effects *effects = g_new(Effects, 1);
    effects->launch = launch;
    for (int side = OLD; side <= NEW; side++) {
        g_autoptr(GPtrArray) kernels = g_ptr_array_new();
        for (unsigned i = 0; i < pairs->len; i++)
            if (((KernelDiff *)pairs->pdata[i])->kernels[side])
                g_ptr_array_add(kernels, (Kernel *)((KernelDiff *)pairs->pdata[i])->kernels[side]);
        effects->pressure[side] =
            pressure_measure(sides[side] ? sides[side]->build->recipe : NULL, kernels, cancel);
    }
    return effects;
}

void effects_free(Effects *effects)
{
    g_hash_table_unref(effects->pressure[OLD]);
    g_hash_table_unref(effects->pressure[NEW]);
    g_free(effects);
}

Analysis *effects_analyse(Effects *effects, const KernelDiff *pair, int side)
{
    if (!pair->kernels[side])
        return NULL;
    Analysis *analysis = analysis_new(pair->listings[side], pair->kernels[side]);
    analysis->live = pressure_take(effects->pressure[side], analysis->kernel);
    return analysis;
}

static void add_row(GPtrArray *lines, const char *name, int was, int now)
{
    if (MAX(was, now) <= 0)
        return;
    GString *line = g_string_new("");
    g_string_printf(line, "  %-22s", name);
    g_string_append_printf(line, was == UNKNOWN_AMOUNT ? "       -" : "%8d", was);
    g_string_append_printf(line, now == UNKNOWN_AMOUNT ? "       -" : "%8d", now);
    if (was != now && MIN(was, now) != UNKNOWN_AMOUNT)
        g_string_append_printf(line, "%+8d", now - was);
    g_ptr_array_add(lines, g_string_free(line, FALSE));
}

GPtrArray *effects_report(Effects *effects, const KernelDiff *pair)
{
    g_autoptr(Analysis) before = effects_analyse(effects, pair, OLD);
    g_autoptr(Analysis) after = effects_analyse(effects, pair, NEW);
    Costs was = costs_of(before, effects->launch), now = costs_of(after, effects->launch);
    GPtrArray *lines = words_new();
    words_add_printf(lines, "%-24s%8s%8s", "Costs", "old", "new");
    add_row(lines, "most live registers", was.peak, now.peak);
    add_row(lines, "occupancy, %", was.occupancy, now.occupancy);
    add_row(lines, "  at a block size of", was.block_size, now.block_size);
    add_row(lines, "loops", was.loops, now.loops);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        add_row(lines, finding_name(kind), was.findings[kind], now.findings[kind]);
    words_add(lines, "Mix");
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        g_autofree char *name = kind_name(kind);
        add_row(lines, name, (int)was.mix.counts[kind], (int)now.mix.counts[kind]);
    }
    return lines;
}
