#include "report/diff.h"
#include "base/path.h"
#include "base/words.h"
#include "cli/commands.h"
#include "pipeline/advice.h"

static ExitStatus compare(const Options *options, DiffTarget *const sides[SIDE_COUNT],
                          const GArray *limits)
{
    g_autoptr(GPtrArray) arch_diffs =
        arch_diffs_new(sides, options->request->kernel, options->report.launch);
    g_auto(LimitResults) results = limit_results_new();
    unsigned selected = 0, on_new_side = 0, different = 0;
    FOR_EACH(const ArchDiff, arch_diff, arch_diffs) {
        FOR_EACH(const KernelDiff, pair, arch_diff->kernels) {
            selected++;
            different += pair->verdict != VERDICT_IDENTICAL;
            if (!pair->kernels[NEW])
                continue;
            on_new_side++;
            g_autofree char *label = diff_title(arch_diffs, arch_diff, pair);
            limits_check_pair(limits, label, arch_diff->diff, pair, &results);
        }
    }
    if (limits->len && !on_new_side)
        words_add(results.undecided, "cannot check the limits: the new side has no such kernel");
    if (!selected) {
        bool has_kernels = ((ArchDiff *)arch_diffs->pdata[0])->diff->kernels->len > 0;
        g_autofree char *no_kernel = has_kernels ? NULL : advice_no_kernel(sides[NEW]->build);
        say("%s", no_kernel ? no_kernel : "no kernel of either side matches the pattern");
        return EXIT_TROUBLE;
    }
    g_autofree char *unmatched = arch_diffs_find_unmatched(arch_diffs, options->request->kernel);
    if (unmatched) {
        say("no kernel of either side matches the pattern '%s'", unmatched);
        return EXIT_TROUBLE;
    }
    for (unsigned i = 0; options->report.explain && i < arch_diffs->len; i++) {
        ArchDiff *arch_diff = arch_diffs->pdata[i];
        arch_diff->effects =
            effects_measure(arch_diff->sides, arch_diff->kernels, options->report.launch, NULL);
    }
    print_diff(sides, arch_diffs, &results, &options->report);
    if (limits->len)
        return report_limits(&results);
    return different ? EXIT_DIFFERENT : EXIT_OK;
}

ExitStatus command_diff(const Options *options)
{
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
