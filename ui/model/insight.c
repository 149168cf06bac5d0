#include "ui/model/insight.h"

#include "run/match.h"
#include "run/sanitizer.h"

Insight *insight_new(const Listing *listing, const Kernel *kernel)
{
    Insight *insight = g_new0(Insight, 1);
    insight->analysis = analysis_new(listing, kernel);
    return insight;
}

void insight_free(Insight *insight)
{
    insight_forget_runs(insight);
    g_clear_pointer(&insight->spills, g_hash_table_unref);
    g_clear_pointer(&insight->peaks, g_hash_table_unref);
    insight_set_estimates(insight, NULL, (Launch){0});
    g_free(insight->traced.name);
    analysis_free(insight->analysis);
    g_free(insight);
}

Launch insight_launch(const Insight *insight, Launch given)
{
    return insight->heat ? launch_complete(given, insight->heat->launch) : given;
}

/* The files of the source are numbered after the other forms. */
static void *key_of(Form form, uint32_t file, uint32_t index)
{
    return place_key(form == FORM_SOURCE ? FORM_LIMIT + file : form, index);
}

static void raise_to(GHashTable *table, void *key, unsigned value)
{
    if (value > GPOINTER_TO_UINT(g_hash_table_lookup(table, key)))
        g_hash_table_insert(table, key, GUINT_TO_POINTER(value));
}

static void raise_in_all_forms(GHashTable *table, const Analysis *analysis, uint32_t index,
                               unsigned value)
{
    const Instruction *instruction = kernel_instruction(analysis->kernel, index);
    const Sources *sources = analysis->listing->sources;
    for (FrameId id = instruction->frame; id; id = sources_frame(sources, id)->caller) {
        const Frame *frame = sources_frame(sources, id);
        raise_to(table, key_of(FORM_SOURCE, frame->file, frame->line), value);
    }
    raise_to(table, key_of(FORM_PTX, 0, instruction->ptx_line), value);
    raise_to(table, key_of(FORM_SASS, 0, index), value);
}

int insight_spill_depth(Insight *insight, Form form, uint32_t file, uint32_t index)
{
    Analysis *analysis = insight->analysis;
    if (!insight->spills) {
        insight->spills = g_hash_table_new(NULL, NULL);
        for (uint32_t i = 0; analysis->spills && i < analysis->kernel->length; i++)
            if (analysis->spills[i] == SPILL)
                raise_in_all_forms(insight->spills, analysis, i,
                                   1 + loop_depth(analysis_loops(analysis), i));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(insight->spills, key_of(form, file, index))) - 1;
}

bool insight_has_fault(Insight *insight, const GPtrArray *faults, Form form, uint32_t file,
                       uint32_t index)
{
    const Kernel *kernel = insight->analysis->kernel;
    if (!insight->faults) {
        insight->faults = g_hash_table_new(NULL, NULL);
        FOR_EACH(const Fault, fault, faults)
            if (fault->kernel && fault->instruction < kernel->length &&
                kernels_have_same_bits(fault->kernel, kernel))
                raise_in_all_forms(insight->faults, insight->analysis, fault->instruction, 1);
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(insight->faults, key_of(form, file, index)));
}

unsigned insight_waste(Insight *insight, bool is_shared, Form form, uint32_t file, uint32_t index)
{
    const Analysis *analysis = insight->analysis;
    if (!analysis->estimates)
        return 0;
    if (!insight->conflicts) {
        insight->conflicts = g_hash_table_new(NULL, NULL);
        insight->sectors = g_hash_table_new(NULL, NULL);
        FOR_EACH_VALUE(const MemoryAccess, access, analysis->estimates->accesses->all) {
            if (access_is_wasteful(access) && access_is_shared(access))
                raise_in_all_forms(insight->conflicts, analysis, access->instruction,
                                   access_ways(access->least));
            else if (access_is_wasteful(access))
                raise_in_all_forms(insight->sectors, analysis, access->instruction,
                                   access->least.transactions);
        }
    }
    GHashTable *table = is_shared ? insight->conflicts : insight->sectors;
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, key_of(form, file, index)));
}

void insight_set_estimates(Insight *insight, Estimates *estimates, Launch launch)
{
    estimates_free(insight->analysis->estimates);
    insight->analysis->estimates = estimates;
    insight->analysis->launch = launch;
    g_clear_pointer(&insight->analysis->sampled, accesses_free);
    g_clear_pointer(&insight->conflicts, g_hash_table_unref);
    g_clear_pointer(&insight->sectors, g_hash_table_unref);
    if (!estimates)
        insight_light_chain(insight, NULL);
}

void insight_light_chain(Insight *insight, const GArray *chain)
{
    g_clear_pointer(&insight->chain, g_hash_table_unref);
    if (!chain)
        return;
    insight->chain = g_hash_table_new(NULL, NULL);
    FOR_EACH_VALUE(const uint32_t, index, chain)
        raise_in_all_forms(insight->chain, insight->analysis, *index, 1);
}

bool insight_is_on_chain(const Insight *insight, Form form, uint32_t file, uint32_t index)
{
    return insight->chain && g_hash_table_contains(insight->chain, key_of(form, file, index));
}

void insight_forget_runs(Insight *insight)
{
    g_clear_pointer(&insight->heat, heat_free);
    insight->is_heating = false;
    g_clear_pointer(&insight->faults, g_hash_table_unref);
}

unsigned insight_line_peak(Insight *insight, uint32_t file, uint32_t line)
{
    const Analysis *analysis = insight->analysis;
    if (!analysis->live)
        return 0;
    if (!insight->peaks) {
        insight->peaks = g_hash_table_new(NULL, NULL);
        for (uint32_t i = 0; i < analysis->kernel->length; i++)
            raise_in_all_forms(insight->peaks, analysis, i, analysis->live[i]);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(insight->peaks, key_of(FORM_SOURCE, file, line)));
}
