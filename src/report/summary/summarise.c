#include "report/summary/summarise.h"

#include "base/path.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "pipeline/caveats.h"
#include "report/analysis.h"
#include "report/diffjson.h"
#include "report/diffwords.h"
#include "report/estimates.h"
#include "report/hunks.h"
#include "report/json.h"
#include "report/jsonlisting.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_GROUP = 4, LINES_OF_ONE_OF_MANY = 300 };

static void take_json(char **text, json_t *value)
{
    g_free(*text);
    *text = json_dumps(value, JSON_STYLE);
    json_decref(value);
}

static KernelSummary *add_kernel(UnitSummary *unit, const Kernel *kernel, const Build *build,
                                 Launch launch)
{
    KernelSummary *summary = kernel_summary_new();
    g_ptr_array_add(unit->kernels, summary);
    set_string(&summary->name, kernel->name);
    set_string(&summary->label, kernel->label);
    set_string(&summary->spellings, kernel->spellings);
    set_string(&summary->symbol, kernel->symbol);
    take_string(&summary->arch, build_title(build));
    if (strchr(kernel->label, '<'))
        take_string(&summary->family, name_identifier(kernel->symbol));
    BlockNeeds needs;
    if (block_needs_of(kernel, launch, &needs))
        summary->figures.block_size = needs.block_size;
    summary->figures.lacks_shared_size =
        kernel->is_entry && launch_lacks_shared_size(kernel, launch);
    return summary;
}

/* What the user is told that a limit is about. */
static char *subject_of(const UnitSummary *unit, const char *title, const SummaryOptions *options)
{
    if (!options->is_one_of_many)
        return g_strdup(title);
    return g_strdup_printf("%s in %s", title, path_for_display(unit->file));
}

static void explain_kernel(KernelSummary *summary, const char *title, const KernelSet *set,
                           Analysis *analysis, const SummaryOptions *options)
{
    g_autoptr(GArray) findings = findings_find(analysis, set->build->diagnostics);
    g_autoptr(GPtrArray) lines = words_new();
    Mix mix = analysis_mix(analysis, NULL);
    report_findings(lines, analysis, findings);
    report_peak(lines, analysis);
    report_occupancy(lines, analysis->kernel, options->report.launch);
    report_loops(lines, analysis);
    report_accesses(lines, analysis);
    report_mix(lines, "Mix", &mix);
    Capture capture;
    print_report(capture_begin(&capture, options->has_colour), title, lines);
    take_string(&summary->details, capture_end(&capture));
}

/* The cache keeps the summary of one of many for any order. */
static bool needs_analysis(const SummaryOptions *options)
{
    return options->is_one_of_many || options->limits->len || options->report.order.by_metric;
}

UnitSummary *summarise_sets(const char *file, const GArray *sets, const SummaryOptions *options)
{
    UnitSummary *unit = unit_summary_new(file, UNIT_BUILT);
    Launch launch = options->report.launch;
    FOR_EACH_VALUE(KernelSet, set, sets) {
        kernel_set_analyse(set, launch, options->report.explain);
        if (set_index == 0)
            take_string(&unit->headings[NEW], caveats_describe(set->build));
        FOR_EACH(const Kernel, kernel, set->kernels) {
            KernelSummary *summary = add_kernel(unit, kernel, set->build, launch);
            summary->figures.sides[OLD] = metrics_of_kernel(NULL);
            summary->figures.sides[NEW] = metrics_at_launch(kernel, launch);
            Analysis *analysis = set->analyses->pdata[kernel_index];
            if (needs_analysis(options))
                metrics_add_analysis(&summary->figures.sides[NEW], analysis);
            g_autofree char *title = kernel_title(kernel, sets->len > 1 ? set->build : NULL);
            g_autofree char *subject = subject_of(unit, title, options);
            limits_check_kernel(options->limits, subject, &summary->figures.sides[NEW],
                                &unit->limits);
            if (options->is_one_of_many || options->report.json)
                take_json(&summary->json, json_kernel_of_set(set, kernel_index, launch));
            if (options->report.explain && !options->report.json && kernel->length)
                explain_kernel(summary, subject, set, analysis, options);
            analysis_trim(analysis);
        }
    }
    return unit;
}

static bool fared_alike(const KernelSummary *a, const KernelSummary *b)
{
    return *a->family && g_str_equal(a->family, b->family) && g_str_equal(a->arch, b->arch) &&
           a->figures.verdict == b->figures.verdict && !*a->worse == !*b->worse;
}

/* Brings each group together behind its first kernel. `pairs` is kept in step. */
static void gather_groups(void **kernels, void **pairs, unsigned count)
{
    for (unsigned first = 0; first < count;) {
        KernelSummary *leader = kernels[first];
        unsigned size = 1;
        for (unsigned i = first + 1; i < count; i++)
            size += fared_alike(leader, kernels[i]);
        if (size < LEAST_GROUP || leader->figures.verdict == VERDICT_IDENTICAL) {
            first++;
            continue;
        }
        leader->figures.group_size = size;
        for (unsigned i = ++first; i < count; i++) {
            KernelSummary *member = kernels[i];
            void *pair = pairs[i];
            if (!fared_alike(leader, member))
                continue;
            member->figures.group_size = 0;
            memmove(kernels + first + 1, kernels + first, (i - first) * sizeof *kernels);
            memmove(pairs + first + 1, pairs + first, (i - first) * sizeof *pairs);
            kernels[first] = member;
            pairs[first++] = pair;
        }
    }
}

static void cut_short(char *text, unsigned most_lines, char **result)
{
    char *end = text;
    for (unsigned i = 0; end && i < most_lines; i++)
        end = strchr(end + 1, '\n');
    if (end && end[1])
        take_string(result,
                    g_strdup_printf("%.*s\n(cut short; the diff of this one file has the rest)\n",
                                    (int)(end - text), text));
}

static void describe_change(KernelSummary *summary, const char *title, const ArchDiff *arch_diff,
                            KernelDiff *pair, const SummaryOptions *options)
{
    const ReportOptions *report = &options->report;
    Capture capture;
    FILE *stream = capture_begin(&capture, options->has_colour);
    if (arch_diff->effects && pair->verdict == VERDICT_CHANGED) {
        g_autoptr(GPtrArray) lines = effects_report(arch_diff->effects, pair);
        print_report(stream, title, lines);
    }
    Form form = report->ptx ? FORM_PTX : FORM_SASS;
    if (!report->summary)
        print_hunks(stream, pair, title, report->source ? FORM_SOURCE : form, options->columns);
    take_string(&summary->details, capture_end(&capture));
    if (options->is_one_of_many && *summary->details)
        cut_short(summary->details, LINES_OF_ONE_OF_MANY, &summary->details);
}

static void add_arch_diff(UnitSummary *unit, const ArchDiff *arch_diff, bool is_only_one,
                          const SummaryOptions *options)
{
    const Build *build = arch_diff_build(arch_diff);
    unsigned first = unit->kernels->len;
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    FOR_EACH(KernelDiff, pair, arch_diff->kernels) {
        g_ptr_array_add(pairs, pair);
        KernelSummary *summary = add_kernel(unit, kernel_diff_subject(pair), build, pair->launch);
        summary->figures.verdict = pair->verdict;
        for (int side = OLD; side <= NEW; side++) {
            summary->figures.sides[side] = metrics_of_side(pair, side);
            if (options->is_one_of_many && pair->verdict != VERDICT_IDENTICAL)
                summary->figures.sides[side] = metrics_of_side_analysed(pair, side);
        }
        take_string(&summary->remarks, kernel_diff_remarks(pair));
        take_string(&summary->worse, words_join(effects_worse(pair), ", "));
        if (options->is_one_of_many)
            take_json(&summary->json, json_pair(arch_diff, pair));
    }
    if (!options->pattern && pairs->len)
        gather_groups(unit->kernels->pdata + first, pairs->pdata, pairs->len);
    FOR_EACH(KernelDiff, pair, pairs) {
        KernelSummary *summary = unit->kernels->pdata[first + pair_index];
        g_autofree char *title =
            kernel_title(kernel_diff_subject(pair), is_only_one ? NULL : build);
        g_autofree char *subject = subject_of(unit, title, options);
        if (pair->kernels[NEW])
            limits_check_pair(options->limits, subject, arch_diff->diff, pair, &unit->limits);
        if (summary->figures.group_size && (options->is_one_of_many || !options->report.json))
            describe_change(summary, subject, arch_diff, pair, options);
    }
}

UnitSummary *summarise_diff(const char *file, DiffTarget *const sides[SIDE_COUNT],
                            const GPtrArray *arch_diffs, const SummaryOptions *options)
{
    UnitSummary *unit = unit_summary_new(file, UNIT_BUILT);
    for (int side = OLD; side <= NEW; side++) {
        if (!sides[side])
            continue;
        take_string(&unit->headings[side],
                    heading_describe(sides[side], sides[side == OLD ? NEW : OLD]));
        take_json(&unit->json_sides[side], json_side(sides[side]));
    }
    FOR_EACH(ArchDiff, arch_diff, arch_diffs) {
        if (options->report.explain)
            arch_diff->effects =
                effects_measure(arch_diff->sides, arch_diff->kernels, options->report.launch, NULL);
        add_arch_diff(unit, arch_diff, arch_diffs->len == 1, options);
    }
    return unit;
}
