#include "analysis/analysis.h"

#include "listing/control.h"

Analysis *analysis_new(const Listing *listing, const Kernel *kernel)
{
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){.listing = listing, .kernel = kernel, .spills = spills_find(kernel)};
    return analysis;
}

void analysis_trim(Analysis *analysis)
{
    g_clear_pointer(&analysis->sampled, accesses_free);
    g_clear_pointer(&analysis->chains, chains_free);
    g_clear_pointer(&analysis->arrows, g_free);
    g_clear_pointer(&analysis->loops, loops_free);
    g_clear_pointer(&analysis->flow, flow_free);
}

void analysis_free(Analysis *analysis)
{
    analysis_trim(analysis);
    estimates_free(analysis->estimates);
    g_free(analysis->spills);
    g_free(analysis->live);
    g_free(analysis);
}

const Flow *analysis_flow(Analysis *analysis)
{
    if (!analysis->flow)
        analysis->flow = flow_new(analysis->kernel);
    return analysis->flow;
}

const Loops *analysis_loops(Analysis *analysis)
{
    if (!analysis->loops)
        analysis->loops = loops_new(analysis_flow(analysis));
    return analysis->loops;
}

const Arrows *analysis_arrows(Analysis *analysis)
{
    if (!analysis->arrows)
        analysis->arrows = arrows_new(analysis_flow(analysis));
    return analysis->arrows;
}

const Chains *analysis_chains(Analysis *analysis)
{
    if (!analysis->chains)
        analysis->chains = chains_new(analysis_flow(analysis));
    return analysis->chains;
}

const Estimates *analysis_estimates(Analysis *analysis)
{
    if (!analysis->estimates)
        analysis->estimates = estimates_new(analysis->listing, analysis_flow(analysis),
                                            analysis_loops(analysis), analysis->launch);
    return analysis->estimates;
}

bool operands_are_known(const Kernel *kernel)
{
    return !kernel->code || control_is_known(kernel);
}

GArray *analysis_related(Analysis *analysis, uint32_t index, Relation relation)
{
    const Flow *flow = analysis_flow(analysis);
    if (relation == RELATION_TARGETS || index >= flow->count)
        return flow_branch_targets(flow, index);
    if (relation == RELATION_AWAITED)
        return control_is_known(analysis->kernel) ? dataflow_awaited(flow, index) : NULL;
    if (!operands_are_known(analysis->kernel))
        return NULL;
    return g_array_ref(analysis_chains(analysis)
                           ->of[relation == RELATION_USES ? FORWARD : BACKWARD]
                           ->pdata[index]);
}

SpillKind analysis_spill(const Analysis *analysis, uint32_t index)
{
    return analysis->spills ? analysis->spills[index] : NO_SPILL;
}

int analysis_peak(const Analysis *analysis)
{
    int peak = NO_INSTRUCTION;
    for (uint32_t i = 0; analysis->live && i < analysis->kernel->length; i++)
        if (peak == NO_INSTRUCTION || analysis->live[i] > analysis->live[peak])
            peak = (int)i;
    return peak;
}

int analysis_peak_count(const Analysis *analysis)
{
    int peak = analysis_peak(analysis);
    return peak == NO_INSTRUCTION ? UNKNOWN_AMOUNT : analysis->live[peak];
}

static bool leaves_loop(const Analysis *analysis, const CodeLoop *loop, uint32_t index)
{
    const Flow *flow = analysis->flow;
    for (uint32_t i = flow->starts[FORWARD][index]; i < flow->starts[FORWARD][index + 1]; i++)
        if (!loop_contains(analysis->loops, loop, flow->neighbours[FORWARD][i]))
            return true;
    return false;
}

/* The branch that tests the loop's condition: the one that closes it, or else the first way out. */
FrameId loop_frame(const Analysis *analysis, const CodeLoop *loop)
{
    uint32_t branch = loop->latch;
    for (uint32_t i = loop->header; i < loop->end && !leaves_loop(analysis, loop, branch); i++)
        if (loop_at(analysis->loops, i) == loop && leaves_loop(analysis, loop, i))
            branch = i;
    return kernel_instruction(analysis->kernel, branch)->frame;
}

void mix_add(Mix *mix, const Instruction *instruction)
{
    mix->counts[mix_kind_of(instruction->text)]++;
    mix->total++;
}

Mix analysis_mix(Analysis *analysis, const CodeLoop *loop)
{
    Mix mix = {0};
    uint32_t end = loop ? loop->end : kernel_listed_count(analysis->kernel);
    for (uint32_t i = loop ? loop->first : 0; i < end; i++)
        if (!loop || loop_contains(analysis_loops(analysis), loop, i))
            mix_add(&mix, kernel_instruction(analysis->kernel, i));
    return mix;
}
