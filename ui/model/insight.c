#include "ui/model/insight.h"

#include "run/identify.h"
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
    for (Form form = 0; form < FORM_COUNT; form++)
        g_clear_pointer(&insight->spills[form], g_hash_table_unref);
    g_clear_pointer(&insight->peaks, g_hash_table_unref);
    g_free(insight->traced.name);
    analysis_free(insight->analysis);
    g_free(insight);
}

Launch insight_launch(Insight *insight, Launch given, const Profile *profile)
{
    return profile ? launch_complete(given, insight_heat(insight, profile)->launch) : given;
}

static void raise_to(GHashTable *table, void *key, unsigned value)
{
    if (value > GPOINTER_TO_UINT(g_hash_table_lookup(table, key)))
        g_hash_table_insert(table, key, GUINT_TO_POINTER(value));
}

static void raise_chain_to(GHashTable *table, const Sources *sources, FrameId id, unsigned value)
{
    for (; id; id = sources_frame(sources, id)->caller)
        raise_to(table,
                 place_key(sources_frame(sources, id)->file, sources_frame(sources, id)->line),
                 value);
}

static void tables_begin(GHashTable *tables[FORM_COUNT])
{
    for (Form form = 0; form < FORM_COUNT; form++)
        tables[form] = g_hash_table_new(NULL, NULL);
}

static void tables_raise(GHashTable *tables[FORM_COUNT], const Analysis *analysis, uint32_t index,
                         unsigned value)
{
    const Instruction *instruction = kernel_instruction(analysis->kernel, index);
    raise_chain_to(tables[FORM_SOURCE], analysis->listing->sources, instruction->frame, value);
    raise_to(tables[FORM_PTX], place_key(0, instruction->ptx_line), value);
    raise_to(tables[FORM_SASS], place_key(0, index), value);
}

static int tables_find(GHashTable *tables[FORM_COUNT], Form form, uint32_t file, uint32_t index)
{
    return GPOINTER_TO_INT(
        g_hash_table_lookup(tables[form], place_key(form == FORM_SOURCE ? file : 0, index)));
}

int insight_spill_depth(Insight *insight, Form form, uint32_t file, uint32_t index)
{
    Analysis *analysis = insight->analysis;
    if (!insight->spills[form]) {
        tables_begin(insight->spills);
        for (uint32_t i = 0; analysis->spills && i < analysis->kernel->length; i++)
            if (analysis->spills[i] == SPILL)
                tables_raise(insight->spills, analysis, i,
                             1 + loop_depth(analysis_loops(analysis), i));
    }
    return tables_find(insight->spills, form, file, index) - 1;
}

bool insight_has_fault(Insight *insight, const GPtrArray *faults, Form form, uint32_t file,
                       uint32_t index)
{
    const Kernel *kernel = insight->analysis->kernel;
    if (!insight->faults[form]) {
        tables_begin(insight->faults);
        for (unsigned i = 0; faults && i < faults->len; i++) {
            const Fault *fault = faults->pdata[i];
            if (fault->kernel && fault->instruction < kernel->length &&
                identify_same_kernel(fault->kernel, kernel))
                tables_raise(insight->faults, insight->analysis, fault->instruction, 1);
        }
    }
    return tables_find(insight->faults, form, file, index);
}

const Heat *insight_heat(Insight *insight, const Profile *profile)
{
    if (!insight->heat)
        insight->heat = heat_new(profile, insight->analysis->listing, insight->analysis->kernel);
    return insight->heat;
}

void insight_forget_runs(Insight *insight)
{
    g_clear_pointer(&insight->heat, heat_free);
    insight->is_heating = false;
    for (Form form = 0; form < FORM_COUNT; form++)
        g_clear_pointer(&insight->faults[form], g_hash_table_unref);
}

unsigned insight_line_peak(Insight *insight, uint32_t file, uint32_t line)
{
    const Analysis *analysis = insight->analysis;
    if (!analysis->live)
        return 0;
    if (!insight->peaks) {
        insight->peaks = g_hash_table_new(NULL, NULL);
        for (uint32_t i = 0; i < analysis->kernel->length; i++)
            raise_chain_to(insight->peaks, analysis->listing->sources,
                           kernel_instruction(analysis->kernel, i)->frame, analysis->live[i]);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(insight->peaks, place_key(file, line)));
}
