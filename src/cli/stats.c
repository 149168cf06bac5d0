#include "report/stats.h"
#include "cli/commands.h"
#include "cli/kernels.h"

static void check_limits(const GArray *limits, const GArray *sets, Launch launch,
                         LimitResults *results)
{
    FOR_EACH_VALUE(const KernelSet, set, sets) {
        FOR_EACH(const Kernel, kernel, set->kernels) {
            Metrics metrics = metrics_at_launch(kernel, launch);
            g_autofree char *title = kernel_title(kernel, sets->len > 1 ? set->build : NULL);
            limits_check_kernel(limits, title, &metrics, results);
        }
    }
}

ExitStatus command_stats(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) limits = limits_parse(options->limits, false, &error);
    if (!limits)
        return report_trouble(error);
    bool is_complete;
    g_autoptr(GArray) sets = kernel_sets_build(options, &is_complete);
    if (!sets->len)
        return EXIT_TROUBLE;
    g_auto(LimitResults) results = limit_results_new();
    check_limits(limits, sets, options->report.launch, &results);

    for (unsigned i = 0; (options->report.json || options->report.explain) && i < sets->len; i++)
        kernel_set_analyse(&g_array_index(sets, KernelSet, i), options->report.explain);
    print_stats(sets, &options->report);
    ExitStatus status = report_limits(&results);
    return is_complete ? status : EXIT_TROUBLE;
}
