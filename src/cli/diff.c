#include "base/path.h"
#include "base/words.h"
#include "cli/project.h"
#include "pipeline/advice.h"
#include "report/diffjson.h"
#include "report/summary/difftext.h"
#include "report/summary/markdown.h"
#include "report/summary/summarise.h"

/* Says so if not. */
static bool has_every_pattern(const Options *options, const DiffTarget *after,
                              const GPtrArray *arch_diffs)
{
    unsigned selected = 0;
    FOR_EACH(const ArchDiff, arch_diff, arch_diffs)
        selected += arch_diff->kernels->len;
    if (!selected) {
        bool has_kernels = ((ArchDiff *)arch_diffs->pdata[0])->diff->kernels->len > 0;
        g_autofree char *no_kernel = has_kernels ? NULL : advice_no_kernel(after->build);
        say("%s", no_kernel ? no_kernel : "no kernel of either side matches the pattern");
        return false;
    }
    g_autofree char *unmatched = arch_diffs_find_unmatched(arch_diffs, options->request->kernel);
    if (unmatched)
        say("no kernel of either side matches the pattern '%s'", unmatched);
    return !unmatched;
}

static ExitStatus compare(const Options *options, DiffTarget *const sides[SIDE_COUNT],
                          const GArray *limits)
{
    g_autoptr(GPtrArray) arch_diffs =
        arch_diffs_new(sides, options->request->kernel, options->report.launch);
    if (!has_every_pattern(options, sides[NEW], arch_diffs))
        return EXIT_TROUBLE;
    SummaryOptions wishes = {
        .report = options->report, .limits = limits, .pattern = options->request->kernel};
    if (!options->report.markdown) {
        wishes.columns = print_terminal_width();
        wishes.has_colour = print_takes_colour(stdout);
    }
    g_autoptr(UnitSummary) unit =
        summarise_diff(options->request->file, sides, arch_diffs, &wishes);
    unsigned on_new_side = 0, different = 0;
    FOR_EACH(const KernelSummary, kernel, unit->kernels) {
        on_new_side += kernel->figures.verdict != VERDICT_REMOVED;
        different += kernel->figures.verdict != VERDICT_IDENTICAL;
    }
    if (limits->len && !on_new_side)
        words_add(unit->limits.undecided,
                  "cannot check the limits: the new side has no such kernel");

    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_ptr_array_add(units, unit);
    Overview overview = {.titles = {sides[OLD]->title, sides[NEW]->title}, .units = units};
    if (options->report.json)
        json_print_diff(sides, arch_diffs, &unit->limits);
    else if (options->report.markdown)
        print_markdown(&overview, &unit->limits);
    else
        print_diff(&overview);
    if (limits->len)
        return report_limits(&unit->limits);
    return different ? EXIT_DIFFERENT : EXIT_OK;
}

ExitStatus command_diff(const Options *options)
{
    if (options->is_project)
        return command_project(options);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) limits = limits_parse(options->limits, true, &error);
    if (!limits)
        return report_trouble(error);
    DiffTarget *sides[SIDE_COUNT];
    diff_spec_make_sides(&options->diff, options->request, sides);
    const char *title = options->diff.old_file ? path_for_display(options->request->file) : NULL;
    if (!sides[NEW])
        sides[NEW] = diff_target_new(options->request, NULL, title);
    g_autoptr(DiffTarget) before = sides[OLD];
    g_autoptr(DiffTarget) after = sides[NEW];
    before->takes_every_arch = after->takes_every_arch = true;
    diff_targets_build(sides, NULL);
    for (int side = OLD; side <= NEW; side++) {
        say_each(sides[side]->notes);
        if (sides[side]->error)
            return report_trouble(sides[side]->error);
    }
    return compare(options, sides, limits);
}
