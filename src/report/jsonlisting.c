#include "report/jsonlisting.h"

#include "analysis/glossary/explain.h"
#include "base/words.h"
#include "listing/control.h"
#include "pipeline/architectures.h"
#include "pipeline/caveats.h"
#include "report/estimates.h"
#include "report/json.h"

/* Takes `meaning`. */
static void json_add_explanation(json_t *object, char *meaning)
{
    json_object_set_new(object, "explanation", json_text(*meaning ? meaning : NULL));
    g_free(meaning);
}

static json_t *json_control(const Kernel *kernel, uint32_t index)
{
    Control control = control_decode(kernel_encoding(kernel, index));
    if (!control_is_known(kernel))
        return json_null();
    return json_pack(
        "{si sb so so si si}", "stall", control.stall, "yield", control.yields, "write_barrier",
        json_integer_if(control.write_barrier != NO_BARRIER, control.write_barrier), "read_barrier",
        json_integer_if(control.read_barrier != NO_BARRIER, control.read_barrier), "wait_mask",
        control.wait_mask, "reuse_mask", control.reuse_mask);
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

static void json_add_access(json_t *instruction, const char *key, const Analysis *analysis,
                            const MemoryAccess *access)
{
    json_object_set_new(instruction, key, json_null());
    if (!access)
        return;
    const char *space = access_is_shared(access) ? "shared" : "global";
    g_autofree char *doubt = access_doubt(analysis, access);
    g_autofree char *doubt_key = g_strconcat(key, "_unknown", NULL);
    if (doubt)
        json_object_set_new(instruction, doubt_key,
                            json_pack("{ss so}", "space", space, "reason", json_text(doubt)));
    else
        json_object_set_new(instruction, key,
                            json_pack("{ss si si}", "space", space, "transactions",
                                      access->most.transactions, "ideal", access->most.ideal));
}

static void json_explain_instruction(json_t *instruction, Analysis *analysis, uint32_t index)
{
    const char *text = kernel_instruction(analysis->kernel, index)->text;
    g_autofree char *class = mix_kind_name(mix_kind_of(text));
    Operands operands;
    operands_read(text, &operands);
    operands.is_understood &= operands_are_known(analysis->kernel);
    json_object_set_new(instruction, "class", json_text(class));
    json_add_explanation(instruction, explain_sass(analysis->listing, analysis->kernel, index));
    const Accesses *accesses = analysis_estimates(analysis)->accesses;
    json_add_access(instruction, "access", analysis, accesses_at(accesses, index, 0));
    if (accesses_at(accesses, index, 1))
        json_add_access(instruction, "destination", analysis, accesses_at(accesses, index, 1));
    json_object_set_new(instruction, "reads", json_registers(&operands, false));
    json_object_set_new(instruction, "writes", json_registers(&operands, true));
    for (Relation relation = 0; relation < RELATION_COUNT; relation++) {
        g_autoptr(GArray) others = analysis_related(analysis, index, relation);
        json_t *addresses = others ? json_array() : json_null();
        for (unsigned i = 0; others && i < others->len; i++) {
            uint32_t address =
                kernel_instruction(analysis->kernel, g_array_index(others, uint32_t, i))->address;
            json_array_append_new(addresses, json_integer(address));
        }
        json_object_set_new(instruction,
                            WORDS("definitions", "uses", "waits_for", "branches_to")[relation],
                            addresses);
    }
}

static void print_ptx(const Listing *listing, const Kernel *kernel, bool explains)
{
    g_autoptr(GArray) numbers = kernel_ptx_lines(kernel);
    for (unsigned i = 0; i < numbers->len; i++) {
        uint32_t number = g_array_index(numbers, uint32_t, i);
        const PtxLine *line = ptx_line(kernel->module->ptx, number);
        g_autoptr(GString) text = g_string_new("");
        append_squeezed(text, line->text);
        printf("%s\n  ", i ? "," : "");
        json_t *object = json_pack("{si so so}", "line", number, "text", json_text(text->str),
                                   "source", json_chain(listing->sources, line->frame));
        if (explains)
            json_add_explanation(object, explain_ptx_line(kernel->module->ptx, number));
        json_dump(object);
    }
}

static void print_sass(Analysis *analysis, bool explains)
{
    const Kernel *kernel = analysis->kernel;
    for (uint32_t i = 0; i < kernel_listed_count(kernel); i++) {
        const Instruction *each = kernel_instruction(kernel, i);
        printf("%s\n  ", i ? "," : "");
        json_t *live = analysis->live ? json_integer(analysis->live[i]) : json_null();
        SpillKind spill = analysis_spill(analysis, i);
        json_t *object = json_pack(
            "{si so so so so so si so}", "address", each->address, "text", json_text(each->text),
            "ptx_line", json_integer_if(each->ptx_line, each->ptx_line), "source",
            json_chain(analysis->listing->sources, each->frame), "live_registers", live, "spill",
            spill == PERHAPS_SPILL ? json_null() : json_boolean(spill == SPILL), "loop_depth",
            loop_depth(analysis_loops(analysis), i), "control", json_control(kernel, i));
        if (explains)
            json_explain_instruction(object, analysis, i);
        json_dump(object);
    }
}

json_t *json_kernel_of_set(const KernelSet *set, unsigned index, Launch launch)
{
    json_t *object = json_kernel_at_launch(set->kernels->pdata[index], launch);
    json_object_set_new(object, "variant", json_text(set->build->variant));
    json_add_kernel_analysis(object, set->analyses->pdata[index], set->build->diagnostics);
    return object;
}

static void print_kernel(const KernelSet *set, unsigned index, Launch launch, unsigned forms)
{
    const Kernel *kernel = set->kernels->pdata[index];
    g_autoptr(json_t) summary = json_kernel_of_set(set, index, launch);
    Analysis *analysis = set->analyses->pdata[index];
    fputs("\n {", stdout);
    json_dumpf(summary, stdout, JSON_STYLE | JSON_EMBED);
    if (forms & WITH_PTX) {
        fputs(",\n  \"ptx\": [", stdout);
        print_ptx(analysis->listing, kernel, forms & WITH_EXPLANATIONS);
        putchar(']');
    }
    if (forms & WITH_SASS) {
        fputs(",\n  \"sass\": [", stdout);
        print_sass(analysis, forms & WITH_EXPLANATIONS);
        putchar(']');
    }
    putchar('}');
    analysis_trim(analysis);
}

json_t *json_listing_head(const Build *build)
{
    g_autoptr(GPtrArray) others = architectures_others(build->recipe);
    g_autoptr(GPtrArray) caveats = caveats_of(build);
    json_t *head =
        json_pack("{so so so}", "arch", json_text(build->listing->arch), "other_architectures",
                  json_words(others), "caveats", json_caveat_keys(caveats));
    if (build->listing->is_cut_short)
        json_object_set_new(head, "truncated", json_true());
    return head;
}

/* Written piece by piece: as one value, a large listing would take gigabytes. */
void json_print_listing(const KernelSet *sets, unsigned count, Launch launch, unsigned forms)
{
    g_autoptr(json_t) head = json_listing_head(sets[0].build);
    putchar('{');
    json_dumpf(head, stdout, JSON_STYLE | JSON_EMBED);
    fputs(", \"kernels\": [", stdout);
    const char *separator = "";
    for (const KernelSet *set = sets; set < sets + count; set++) {
        for (unsigned i = 0; i < set->kernels->len; i++) {
            fputs(separator, stdout);
            print_kernel(set, i, launch, forms);
            separator = ",";
        }
    }
    puts("]}");
}
