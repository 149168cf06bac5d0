#include "base/path.h"
#include "base/words.h"
#include "build/advice.h"
#include "cli/commands.h"
#include "cli/hunks.h"
#include "cli/json.h"
#include "cli/jsonanalysis.h"
#include "cli/print.h"
#include "cli/sides.h"
#include "cli/subject.h"
#include "compare/effects.h"
#include "compare/limit.h"
#include "diff/verdict.h"

static void print_heading(Contender *const sides[SIDE_COUNT])
{
    for (int side = OLD; side <= NEW; side++) {
        g_autofree char *flags = contender_describe_flags(sides[side]);
        print(stdout, INK_BOLD, "%s %s", side == OLD ? "---" : "+++", sides[side]->title);
        print(stdout, INK_PLAIN, "  (%s)\n", flags);
    }
    putchar('\n');
}

static void print_summary(const GPtrArray *kernels)
{
    Table *table = table_new("llrrrrrrl");
    table_add_headings(table, WORDS("kernel", "verdict"));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        table_add(table, INK_BOLD, "%s", metric_name(metric));
    table_add(table, INK_PLAIN, "%s", "");
    for (unsigned i = 0; i < kernels->len; i++) {
        KernelDiff *pair = kernels->pdata[i];
        Metrics metrics[SIDE_COUNT] = {metrics_of_side(pair, OLD), metrics_of_side(pair, NEW)};
        g_autofree char *remarks = kernel_diff_remarks(pair);
        table_add(table, INK_PLAIN, "%s", kernel_diff_subject(pair)->label);
        table_add(table, verdict_ink(pair->verdict), "%s", verdict_name(pair->verdict));
        table_add_metrics(table, metrics, METRIC_COUNT);
        table_add(table, INK_DIM, "%s", remarks);
    }
    table_finish(table);
}

static json_t *json_pair(KernelDiff *pair, Effects *effects,
                         Contender *const contenders[SIDE_COUNT])
{
    json_t *opcodes = json_object();
    for (unsigned i = 0; i < pair->opcodes->len; i++) {
        const OpcodeChange *each = &g_array_index(pair->opcodes, OpcodeChange, i);
        json_object_set_new(opcodes, each->opcode, json_integer(each->change));
    }
    json_t *sides[SIDE_COUNT];
    for (int side = OLD; side <= NEW; side++) {
        sides[side] = pair->kernels[side] ? json_kernel(pair->kernels[side]) : json_null();
        json_object_set_new(sides[side], "constant_bytes",
                            json_integer(pair->footprints[side].constant_bytes));
        g_autoptr(Analysis) analysis = effects ? effects_analyse(effects, pair, side) : NULL;
        if (analysis)
            json_add_kernel_analysis(sides[side], analysis, effects->launch,
                                     contenders[side]->build->diagnostics);
    }
    return json_pack(
        "{so so ss si si si so so so so so}", "name", json_text(kernel_diff_subject(pair)->name),
        "old_name", json_text(pair->kernels[OLD] ? pair->kernels[OLD]->name : NULL), "verdict",
        verdict_name(pair->verdict), "instructions_added", pair->added, "instructions_removed",
        pair->removed, "instructions_moved", pair->moved, "reasons", json_words(pair->reasons),
        "effects", json_words(effects_summary(pair)), "opcodes", opcodes, "old", sides[OLD], "new",
        sides[NEW]);
}

static json_t *json_side(const Contender *side)
{
    return json_pack("{so so so so}", "title", json_text(side->title), "arch",
                     json_text(side->build->listing->arch), "flags",
                     json_words(side->build->recipe->flags.words), "notes",
                     json_words(side->notes));
}

static void print_json(Contender *const sides[SIDE_COUNT], const GPtrArray *kernels,
                       Effects *effects, const GPtrArray *failures)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < kernels->len; i++)
        json_array_append_new(list, json_pair(kernels->pdata[i], effects, sides));
    json_print(json_pack("{so so so so}", "old", json_side(sides[OLD]), "new",
                         json_side(sides[NEW]), "kernels", list, "failed_limits",
                         json_words(failures)));
}

static bool check_outcome(Contender *const sides[SIDE_COUNT])
{
    for (int side = OLD; side <= NEW; side++) {
        for (unsigned i = 0; i < sides[side]->notes->len; i++)
            say("%s", (char *)sides[side]->notes->pdata[i]);
        if (sides[side]->error) {
            report_trouble(sides[side]->error);
            return false;
        }
    }
    return true;
}

static ExitStatus compare(const Options *options, Contender *const sides[SIDE_COUNT],
                          const GArray *limits)
{
    g_autoptr(Diff) diff = diff_new(sides[OLD]->build->listing, sides[NEW]->build->listing);
    g_autoptr(GPtrArray) kernels = diff_select(diff, options->kernel);
    if (!kernels->len) {
        g_autofree char *no_kernel =
            diff->kernels->len ? NULL : advice_no_kernel(sides[NEW]->build);
        say("%s", no_kernel ? no_kernel : "no kernel of either side matches the pattern");
        return EXIT_TROUBLE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) failures = words_new();
    bool differs = false;
    for (unsigned i = 0; i < kernels->len; i++) {
        const KernelDiff *pair = kernels->pdata[i];
        Metrics metrics[SIDE_COUNT] = {metrics_of_side(pair, OLD), metrics_of_side(pair, NEW)};
        differs |= pair->verdict != VERDICT_IDENTICAL;
        if (pair->kernels[NEW] &&
            !limits_check(limits, pair->kernels[NEW]->label, metrics, failures, &error))
            return report_trouble(error);
    }

    g_autoptr(Effects) effects =
        options->explain ? effects_measure(sides, kernels, options->launch, NULL) : NULL;
    if (options->json) {
        print_json(sides, kernels, effects, failures);
    } else {
        print_heading(sides);
        print_summary(kernels);
        for (unsigned i = 0; effects && i < kernels->len; i++) {
            const KernelDiff *pair = kernels->pdata[i];
            if (pair->verdict != VERDICT_CHANGED)
                continue;
            g_autoptr(GPtrArray) lines = effects_report(effects, pair);
            print_report(kernel_diff_subject(pair)->label, lines);
        }
        Form form = options->source ? FORM_SOURCE : options->ptx ? FORM_PTX : FORM_SASS;
        for (unsigned i = 0; i < kernels->len && !options->summary; i++)
            print_hunks(kernels->pdata[i], form);
    }
    return limits->len ? report_failures(failures) : differs ? EXIT_DIFFERENT : EXIT_OK;
}

ExitStatus command_diff(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) limits = limits_parse(options->limits, true, &error);
    if (!limits)
        return report_trouble(error);
    Contender *sides[SIDE_COUNT];
    sides_from_options(options, options->request, sides);
    g_autoptr(Contender) before = sides[OLD];
    g_autoptr(Contender) after =
        sides[NEW]
            ? sides[NEW]
            : contender_new(options->request, NULL,
                            options->old_file ? path_for_display(options->request->file) : NULL);
    sides[NEW] = after;
    contenders_build(sides, NULL);
    return check_outcome(sides) ? compare(options, (Contender *[]){before, after}, limits)
                                : EXIT_TROUBLE;
}
