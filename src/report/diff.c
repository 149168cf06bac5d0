#include "report/diff.h"

#include "diff/verdict.h"
#include "pipeline/caveats.h"
#include "report/diffwords.h"
#include "report/hunks.h"
#include "report/json.h"
#include "report/kernelset.h"

static void print_heading(DiffTarget *const sides[SIDE_COUNT])
{
    for (int side = OLD; side <= NEW; side++) {
        g_autofree char *flags = heading_describe(sides[side], sides[side == OLD ? NEW : OLD]);
        print(stdout, INK_BOLD, "%s %s", side == OLD ? "---" : "+++", sides[side]->title);
        print(stdout, INK_PLAIN, "  (%s)\n", flags);
    }
    putchar('\n');
}

static const Build *build_of(const ArchDiff *arch_diff)
{
    return arch_diff->sides[arch_diff->sides[NEW] ? NEW : OLD]->build;
}

char *diff_title(const GPtrArray *arch_diffs, const ArchDiff *arch_diff, const KernelDiff *pair)
{
    return kernel_title(kernel_diff_subject(pair),
                        arch_diffs->len > 1 ? build_of(arch_diff) : NULL);
}

static void print_summary(const GPtrArray *arch_diffs)
{
    bool has_arch = arch_diffs->len > 1;
    Table *table = table_new("l", WORDS("kernel"));
    if (has_arch)
        table_add_column(table, 'l', "arch");
    table_add_column(table, 'l', "verdict");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        table_add_column(table, 'r', metric_name(metric));
    table_add_column(table, 'l', "");
    FOR_EACH(const ArchDiff, arch_diff, arch_diffs) {
        g_autofree char *arch = build_title(build_of(arch_diff));
        FOR_EACH(KernelDiff, pair, arch_diff->kernels) {
            Metrics metrics[SIDE_COUNT] = {metrics_of_side(pair, OLD), metrics_of_side(pair, NEW)};
            g_autofree char *remarks = kernel_diff_remarks(pair);
            table_add(table, INK_PLAIN, "%s", kernel_diff_subject(pair)->label);
            if (has_arch)
                table_add(table, INK_PLAIN, "%s", arch);
            table_add(table, verdict_ink(pair->verdict), "%s", verdict_name(pair->verdict));
            table_add_metrics(table, metrics, METRIC_COUNT);
            table_add(table, INK_DIM, "%s", remarks);
        }
    }
    table_finish(table);
}

static void print_details(const ReportOptions *options, const GPtrArray *arch_diffs,
                          const ArchDiff *arch_diff)
{
    for (unsigned i = 0; arch_diff->effects && i < arch_diff->kernels->len; i++) {
        const KernelDiff *pair = arch_diff->kernels->pdata[i];
        if (pair->verdict != VERDICT_CHANGED)
            continue;
        g_autofree char *label = diff_title(arch_diffs, arch_diff, pair);
        g_autoptr(GPtrArray) lines = effects_report(arch_diff->effects, pair);
        print_report(label, lines);
    }
    Form form = options->ptx ? FORM_PTX : FORM_SASS;
    if (options->source)
        form = FORM_SOURCE;
    for (unsigned i = 0; i < arch_diff->kernels->len && !options->summary; i++) {
        g_autofree char *label = diff_title(arch_diffs, arch_diff, arch_diff->kernels->pdata[i]);
        print_hunks(arch_diff->kernels->pdata[i], label, form);
    }
}

static json_t *json_pair(const ArchDiff *arch_diff, KernelDiff *pair)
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
    return json_pack("{so so so sO so ss si si si so so so so so}", "name",
                     json_text(kernel_diff_subject(pair)->name), "arch", json_text(arch_diff->arch),
                     "variant", json_text(build_of(arch_diff)->variant), "file", file, "old_name",
                     json_text(pair->kernels[OLD] ? pair->kernels[OLD]->name : NULL), "verdict",
                     verdict_name(pair->verdict), "instructions_added", pair->added,
                     "instructions_removed", pair->removed, "instructions_moved", pair->moved,
                     "reasons", json_words(pair->reasons), "effects",
                     json_words(effects_summary(pair)), "opcodes", opcodes, "old", sides[OLD],
                     "new", sides[NEW]);
}

static json_t *json_side(const DiffTarget *side)
{
    g_autoptr(GPtrArray) caveats = caveats_of(side->build);
    json_t *architectures = json_array();
    FOR_EACH(const Build, build, side->builds)
        json_array_append_new(architectures, json_text(build->listing->arch));
    return json_pack("{so so so so so so}", "title", json_text(side->title), "arch",
                     json_text(side->build->listing->arch), "architectures", architectures, "flags",
                     json_words(side->build->recipe->flags.words), "caveats",
                     json_caveat_keys(caveats), "notes", json_words(side->notes));
}

static void print_json(DiffTarget *const sides[SIDE_COUNT], const GPtrArray *arch_diffs,
                       const LimitResults *results)
{
    json_t *list = json_array();
    FOR_EACH(const ArchDiff, arch_diff, arch_diffs)
        for (unsigned j = 0; j < arch_diff->kernels->len; j++)
            json_array_append_new(list, json_pair(arch_diff, arch_diff->kernels->pdata[j]));
    json_t *unchecked = json_words(results->undecided);
    g_autoptr(json_t) skipped = json_words(results->skipped);
    json_array_extend(unchecked, skipped);
    json_print(json_pack("{so so so so so}", "old", json_side(sides[OLD]), "new",
                         json_side(sides[NEW]), "kernels", list, "failed_limits",
                         json_words(results->failed), "unchecked_limits", unchecked));
}

void print_diff(DiffTarget *const sides[SIDE_COUNT], const GPtrArray *arch_diffs,
                const LimitResults *limits, const ReportOptions *options)
{
    if (options->json) {
        print_json(sides, arch_diffs, limits);
        return;
    }
    print_heading(sides);
    print_summary(arch_diffs);
    FOR_EACH(const ArchDiff, arch_diff, arch_diffs)
        print_details(options, arch_diffs, arch_diff);
}
