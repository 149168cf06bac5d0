#include "base/path.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/limits.h"
#include "cli/sides.h"
#include "cli/subject.h"
#include "compare/heading.h"
#include "compare/limit.h"
#include "compare/matchup.h"
#include "diff/verdict.h"
#include "pipeline/advice.h"
#include "report/hunks.h"
#include "report/json.h"
#include "report/jsonanalysis.h"
#include "report/print.h"

static void print_heading(DiffTarget *const sides[SIDE_COUNT])
{
    for (int side = OLD; side <= NEW; side++) {
        g_autofree char *flags = heading_describe(sides[side], sides[side == OLD ? NEW : OLD]);
        print(stdout, INK_BOLD, "%s %s", side == OLD ? "---" : "+++", sides[side]->title);
        print(stdout, INK_PLAIN, "  (%s)\n", flags);
    }
    putchar('\n');
}

/* With the architecture, where there are several. */
static char *label_of(const GPtrArray *matchups, const Matchup *matchup, const KernelDiff *pair)
{
    const char *label = kernel_diff_subject(pair)->label;
    return matchups->len > 1 ? g_strdup_printf("%s (%s)", label, matchup->arch) : g_strdup(label);
}

static void print_summary(const GPtrArray *matchups)
{
    bool has_arch = matchups->len > 1;
    Table *table = table_new(has_arch ? "lllrrrrrrl" : "llrrrrrrl");
    table_add_headings(table,
                       has_arch ? WORDS("kernel", "arch", "verdict") : WORDS("kernel", "verdict"));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        table_add(table, INK_BOLD, "%s", metric_name(metric));
    table_add(table, INK_PLAIN, "%s", "");
    for (unsigned i = 0; i < matchups->len; i++) {
        const Matchup *matchup = matchups->pdata[i];
        for (unsigned j = 0; j < matchup->kernels->len; j++) {
            KernelDiff *pair = matchup->kernels->pdata[j];
            Metrics metrics[SIDE_COUNT] = {metrics_of_side(pair, OLD), metrics_of_side(pair, NEW)};
            g_autofree char *remarks = kernel_diff_remarks(pair);
            table_add(table, INK_PLAIN, "%s", kernel_diff_subject(pair)->label);
            if (has_arch)
                table_add(table, INK_PLAIN, "%s", matchup->arch);
            table_add(table, verdict_ink(pair->verdict), "%s", verdict_name(pair->verdict));
            table_add_metrics(table, metrics, METRIC_COUNT);
            table_add(table, INK_DIM, "%s", remarks);
        }
    }
    table_finish(table);
}

static void print_details(const Options *options, const GPtrArray *matchups, const Matchup *matchup)
{
    for (unsigned i = 0; matchup->effects && i < matchup->kernels->len; i++) {
        const KernelDiff *pair = matchup->kernels->pdata[i];
        if (pair->verdict != VERDICT_CHANGED)
            continue;
        g_autofree char *label = label_of(matchups, matchup, pair);
        g_autoptr(GPtrArray) lines = effects_report(matchup->effects, pair);
        print_report(label, lines);
    }
    Form form = options->ptx ? FORM_PTX : FORM_SASS;
    if (options->source)
        form = FORM_SOURCE;
    for (unsigned i = 0; i < matchup->kernels->len && !options->summary; i++) {
        g_autofree char *label = label_of(matchups, matchup, matchup->kernels->pdata[i]);
        print_hunks(matchup->kernels->pdata[i], label, form);
    }
}

static json_t *json_pair(const Matchup *matchup, KernelDiff *pair)
{
    Effects *effects = matchup->effects;
    json_t *opcodes = json_object();
    for (unsigned i = 0; i < pair->opcodes->len; i++) {
        const OpcodeChange *each = &g_array_index(pair->opcodes, OpcodeChange, i);
        json_object_set_new(opcodes, each->opcode, json_integer(each->change));
    }
    json_t *sides[SIDE_COUNT];
    for (int side = OLD; side <= NEW; side++) {
        sides[side] = pair->kernels[side] ? json_kernel_at_launch(pair->kernels[side], pair->launch)
                                          : json_null();
        json_object_set_new(sides[side], "constant_bytes",
                            json_integer(pair->footprints[side].constant_bytes));
        Analysis *analysis = effects ? g_hash_table_lookup(effects->analyses[side], pair) : NULL;
        if (analysis)
            json_add_kernel_analysis(sides[side], analysis, effects->launch,
                                     matchup->sides[side]->build->diagnostics);
    }
    json_t *file = json_object_get(sides[pair->kernels[NEW] ? NEW : OLD], "file");
    return json_pack(
        "{so so sO so ss si si si so so so so so}", "name",
        json_text(kernel_diff_subject(pair)->name), "arch", json_text(matchup->arch), "file", file,
        "old_name", json_text(pair->kernels[OLD] ? pair->kernels[OLD]->name : NULL), "verdict",
        verdict_name(pair->verdict), "instructions_added", pair->added, "instructions_removed",
        pair->removed, "instructions_moved", pair->moved, "reasons", json_words(pair->reasons),
        "effects", json_words(effects_summary(pair)), "opcodes", opcodes, "old", sides[OLD], "new",
        sides[NEW]);
}

static json_t *json_side(const DiffTarget *side)
{
    json_t *architectures = json_array();
    for (unsigned i = 0; i < side->builds->len; i++)
        json_array_append_new(architectures,
                              json_text(((Build *)side->builds->pdata[i])->listing->arch));
    return json_pack("{so so so so so so}", "title", json_text(side->title), "arch",
                     json_text(side->build->listing->arch), "architectures", architectures, "flags",
                     json_words(side->build->recipe->flags.words), "caveats",
                     json_caveats(side->build), "notes", json_words(side->notes));
}

static void print_json(DiffTarget *const sides[SIDE_COUNT], const GPtrArray *matchups,
                       const LimitResults *results)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < matchups->len; i++) {
        const Matchup *matchup = matchups->pdata[i];
        for (unsigned j = 0; j < matchup->kernels->len; j++)
            json_array_append_new(list, json_pair(matchup, matchup->kernels->pdata[j]));
    }
    json_print(json_pack("{so so so so so}", "old", json_side(sides[OLD]), "new",
                         json_side(sides[NEW]), "kernels", list, "failed_limits",
                         json_words(results->failed), "unchecked_limits",
                         json_unchecked_limits(results)));
}

static bool check_outcome(DiffTarget *const sides[SIDE_COUNT])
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

/* Of the kernels that were selected, in every architecture. */
typedef struct {
    unsigned selected, on_new_side, different;
} Tally;

static Tally check_kernels(const GPtrArray *matchups, const GArray *limits, LimitResults *results)
{
    Tally tally = {0};
    for (unsigned i = 0; i < matchups->len; i++) {
        const Matchup *matchup = matchups->pdata[i];
        for (unsigned j = 0; j < matchup->kernels->len; j++) {
            const KernelDiff *pair = matchup->kernels->pdata[j];
            tally.selected++;
            tally.different += pair->verdict != VERDICT_IDENTICAL;
            if (!pair->kernels[NEW])
                continue;
            tally.on_new_side++;
            g_autofree char *label = label_of(matchups, matchup, pair);
            limits_check_pair(limits, label, matchup->diff, pair, results);
        }
    }
    if (limits->len && !tally.on_new_side)
        words_add(results->undecided, "cannot check the limits: the new side has no such kernel");
    return tally;
}

static ExitStatus compare(const Options *options, DiffTarget *const sides[SIDE_COUNT],
                          const GArray *limits)
{
    g_autoptr(GPtrArray) matchups = matchups_new(sides, options->kernel, options->launch);
    g_auto(LimitResults) results = limit_results_new();
    Tally tally = check_kernels(matchups, limits, &results);
    if (!tally.selected) {
        bool has_kernels = ((Matchup *)matchups->pdata[0])->diff->kernels->len > 0;
        g_autofree char *no_kernel = has_kernels ? NULL : advice_no_kernel(sides[NEW]->build);
        say("%s", no_kernel ? no_kernel : "no kernel of either side matches the pattern");
        return EXIT_TROUBLE;
    }
    g_autofree char *unmatched = matchups_find_unmatched(matchups, options->kernel);
    if (unmatched) {
        say("no kernel of either side matches the pattern '%s'", unmatched);
        return EXIT_TROUBLE;
    }
    for (unsigned i = 0; options->explain && i < matchups->len; i++) {
        Matchup *matchup = matchups->pdata[i];
        matchup->effects = effects_measure(matchup->sides, matchup->kernels, options->launch, NULL);
    }
    if (options->json) {
        print_json(sides, matchups, &results);
    } else {
        print_heading(sides);
        print_summary(matchups);
        for (unsigned i = 0; i < matchups->len; i++)
            print_details(options, matchups, matchups->pdata[i]);
    }
    if (limits->len)
        return report_limits(&results);
    return tally.different ? EXIT_DIFFERENT : EXIT_OK;
}

ExitStatus command_diff(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) limits = limits_parse(options->limits, true, &error);
    if (!limits)
        return report_trouble(error);
    DiffTarget *sides[SIDE_COUNT];
    sides_from_options(options, options->request, sides);
    g_autoptr(DiffTarget) before = sides[OLD];
    g_autoptr(DiffTarget) after =
        sides[NEW]
            ? sides[NEW]
            : diff_target_new(options->request, NULL,
                              options->old_file ? path_for_display(options->request->file) : NULL);
    sides[NEW] = after;
    before->takes_every_arch = after->takes_every_arch = true;
    diff_targets_build(sides, NULL);
    return check_outcome(sides) ? compare(options, (DiffTarget *[]){before, after}, limits)
                                : EXIT_TROUBLE;
}
