#include "report/diffjson.h"

#include "diff/verdict.h"
#include "pipeline/caveats.h"
#include "report/json.h"

json_t *json_pair(const ArchDiff *arch_diff, KernelDiff *pair)
{
    Effects *effects = arch_diff->effects;
    json_t *opcodes = json_object();
    FOR_EACH_VALUE(const OpcodeChange, each, pair->opcodes)
        json_object_set_new(opcodes, each->opcode, json_integer(each->change));
    json_t *sides[SIDE_COUNT];
    for (int side = OLD; side <= NEW; side++) {
        sides[side] = pair->kernels[side] ? json_kernel_at_launch(pair->kernels[side], pair->launch)
                                          : json_null();
        json_object_set_new(sides[side], "constant_bytes",
                            json_integer(pair->footprints[side].constant_bytes));
        Analysis *analysis = effects ? g_hash_table_lookup(effects->analyses[side], pair) : NULL;
        if (!analysis)
            continue;
        json_add_kernel_analysis(sides[side], analysis, arch_diff->sides[side]->build->diagnostics);
        analysis_trim(analysis);
    }
    json_t *file = json_object_get(sides[pair->kernels[NEW] ? NEW : OLD], "file");
    return json_pack("{so so so sO so ss si si si so so so so so so}", "name",
                     json_text(kernel_diff_subject(pair)->name), "arch", json_text(arch_diff->arch),
                     "variant", json_text(arch_diff_build(arch_diff)->variant), "file", file,
                     "old_name", json_text(pair->kernels[OLD] ? pair->kernels[OLD]->name : NULL),
                     "verdict", verdict_name(pair->verdict), "instructions_added", pair->added,
                     "instructions_removed", pair->removed, "instructions_moved", pair->moved,
                     "reasons", json_words(pair->reasons), "effects",
                     json_words(effects_summary(pair)), "worse", json_words(effects_worse(pair)),
                     "opcodes", opcodes, "old", sides[OLD], "new", sides[NEW]);
}

json_t *json_side(const DiffTarget *side)
{
    g_autoptr(GPtrArray) caveats = caveats_of(side->build);
    json_t *architectures = json_array();
    FOR_EACH(const Build, build, side->builds)
        json_array_append_new(architectures, json_text(build->listing->arch));
    return json_pack("{so so so so sb so so}", "title", json_text(side->title), "arch",
                     json_text(side->build->listing->arch), "architectures", architectures, "flags",
                     json_words(side->build->recipe->flags.words), "flags_assumed",
                     side->assumes_flags, "caveats", json_caveat_keys(caveats), "notes",
                     json_words(side->notes));
}

void json_add_limits(json_t *object, const LimitResults *results)
{
    json_t *unchecked = json_words(results->undecided);
    g_autoptr(json_t) skipped = json_words(results->skipped);
    json_array_extend(unchecked, skipped);
    json_object_set_new(object, "failed_limits", json_words(results->failed));
    json_object_set_new(object, "unchecked_limits", unchecked);
}

void json_print_diff(DiffTarget *const sides[SIDE_COUNT], const GPtrArray *arch_diffs,
                     const LimitResults *results)
{
    json_t *list = json_array();
    FOR_EACH(const ArchDiff, arch_diff, arch_diffs)
        FOR_EACH(KernelDiff, pair, arch_diff->kernels)
            json_array_append_new(list, json_pair(arch_diff, pair));
    json_t *object = json_pack("{so so so}", "old", json_side(sides[OLD]), "new",
                               json_side(sides[NEW]), "kernels", list);
    json_add_limits(object, results);
    json_print(object);
}
