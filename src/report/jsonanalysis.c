#include "report/jsonanalysis.h"

#include "analysis/explain.h"
#include "analysis/findings.h"
#include "base/words.h"
#include "listing/control.h"

json_t *json_occupancy(const Kernel *kernel, Launch launch)
{
    BlockNeeds needs;
    if (!block_needs_of(kernel, launch, &needs))
        return json_null();
    Occupancy occupancy = occupancy_of(&needs);
    int step = needs.is_partial ? 0 : (int)occupancy_next_step(&needs);
    return json_pack("{si si si sf ss so}", "block_size", needs.block_size, "blocks",
                     occupancy.blocks, "warps", occupancy.warps, "percent", occupancy.percent,
                     "limit", occupancy.limit, "next_step_registers",
                     json_integer_if(step > 0, step));
}

static json_t *json_mix(Analysis *analysis, const CodeLoop *loop)
{
    Mix mix = analysis_mix(analysis, loop);
    json_t *object = json_object();
    for (MixKind kind = 0; kind < MIX_KIND_COUNT; kind++) {
        g_autofree char *name = mix.counts[kind] ? mix_kind_name(kind) : NULL;
        if (name)
            json_object_set_new(object, name, json_integer(mix.counts[kind]));
    }
    return object;
}

static json_t *json_loops(Analysis *analysis)
{
    const GPtrArray *loops = analysis_loops(analysis)->all;
    json_t *array = json_array();
    for (unsigned i = 0; i < loops->len; i++) {
        const CodeLoop *loop = loops->pdata[i];
        json_array_append_new(
            array, json_pack("{si si si sb so so}", "address",
                             kernel_instruction(analysis->kernel, loop->header)->address,
                             "instructions", loop->size, "depth", loop->depth, "innermost",
                             loop->is_innermost, "mix", json_mix(analysis, loop), "source",
                             json_chain(analysis->listing->sources, loop_frame(analysis, loop))));
    }
    return array;
}

static json_t *json_findings(Analysis *analysis, const GPtrArray *diagnostics)
{
    g_autoptr(GArray) findings = findings_find(analysis, diagnostics);
    json_t *array = json_array();
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        g_autofree char *message = finding_describe(finding);
        json_array_append_new(
            array,
            json_pack("{ss so ss si si si so}", "kind", finding_name(finding->kind), "message",
                      json_text(message), "remedy", finding_remedy(finding->kind), "address",
                      kernel_instruction(analysis->kernel, finding->instruction)->address, "count",
                      finding->count, "loop_depth", finding->loop_depth, "source",
                      json_chain(analysis->listing->sources, finding->frame)));
    }
    return array;
}

void json_add_kernel_analysis(json_t *kernel, Analysis *analysis, const GPtrArray *diagnostics)
{
    json_object_set_new(kernel, "peak_live_registers", json_amount(analysis_peak_count(analysis)));
    bool has_code = analysis->kernel->length > 0;
    json_object_set_new(kernel, "mix", has_code ? json_mix(analysis, NULL) : json_null());
    json_object_set_new(kernel, "loops", has_code ? json_loops(analysis) : json_null());
    json_object_set_new(kernel, "findings",
                        has_code ? json_findings(analysis, diagnostics) : json_null());
}

static json_t *json_control(const Kernel *kernel, uint32_t index)
{
    Control control = control_decode(kernel_encoding(kernel, index));
    return !control_is_known(kernel)
               ? json_null()
               : json_pack(
                     "{si sb so so si si}", "stall", control.stall, "yield", control.yields,
                     "write_barrier",
                     json_integer_if(control.write_barrier != NO_BARRIER, control.write_barrier),
                     "read_barrier",
                     json_integer_if(control.read_barrier != NO_BARRIER, control.read_barrier),
                     "wait_mask", control.wait_mask, "reuse_mask", control.reuse_mask);
}

void json_add_instruction_analysis(json_t *instruction, Analysis *analysis, uint32_t index)
{
    SpillKind spill = analysis_spill(analysis, index);
    json_object_set_new(instruction, "live_registers",
                        json_amount(analysis->live ? analysis->live[index] : UNKNOWN_AMOUNT));
    json_object_set_new(instruction, "spill",
                        spill == PERHAPS_SPILL ? json_null() : json_boolean(spill == SPILL));
    json_object_set_new(instruction, "loop_depth",
                        json_integer(loop_depth(analysis_loops(analysis), index)));
    json_object_set_new(instruction, "control", json_control(analysis->kernel, index));
}

static json_t *json_registers(const Operands *operands, bool are_written)
{
    if (!operands->is_understood)
        return json_null();
    g_autoptr(GPtrArray) names = words_new();
    for (const RegisterUse *use = operands->uses; use < operands->uses + operands->count; use++) {
        for (unsigned part = 0; use->is_written == are_written && part < use->width; part++) {
            g_autofree char *name =
                g_strdup_printf("%s%u", bank_name(use->bank), use->number + part);
            words_add_once(names, name);
        }
    }
    return json_words(names);
}

void json_explain_instruction(json_t *instruction, Analysis *analysis, uint32_t index)
{
    const char *text = kernel_instruction(analysis->kernel, index)->text;
    g_autofree char *class = mix_kind_name(mix_kind_of(text));
    g_autofree char *meaning = explain_sass(analysis->listing, analysis->kernel, index);
    Operands operands;
    operands_read(text, &operands);
    operands.is_understood &= operands_are_known(analysis->kernel);
    json_object_set_new(instruction, "class", json_text(class));
    json_object_set_new(instruction, "explanation", json_text(*meaning ? meaning : NULL));
    json_object_set_new(instruction, "reads", json_registers(&operands, false));
    json_object_set_new(instruction, "writes", json_registers(&operands, true));
    for (Relation relation = 0; relation < RELATION_COUNT; relation++) {
        g_autoptr(GArray) others = analysis_related(analysis, index, relation);
        json_t *addresses = others ? json_array() : json_null();
        for (unsigned i = 0; others && i < others->len; i++)
            json_array_append_new(
                addresses, json_integer(kernel_instruction(analysis->kernel,
                                                           g_array_index(others, uint32_t, i))
                                            ->address));
        json_object_set_new(instruction,
                            WORDS("definitions", "uses", "waits_for", "branches_to")[relation],
                            addresses);
    }
}

void json_explain_ptx(json_t *line, const Ptx *ptx, uint32_t number)
{
    g_autofree char *meaning = explain_ptx_line(ptx, number);
    json_object_set_new(line, "explanation", json_text(*meaning ? meaning : NULL));
}
