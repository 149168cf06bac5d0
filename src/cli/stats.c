#include "report/stats.h"
#include "cli/commands.h"
#include "cli/kernels.h"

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
    FOR_EACH_VALUE(KernelSet, set, sets) {
        FOR_EACH(const Kernel, kernel, set->kernels) {
            Metrics metrics = metrics_at_launch(kernel, options->report.launch);
            g_autofree char *title = kernel_title(kernel, sets->len > 1 ? set->build : NULL);
            limits_check_kernel(limits, title, &metrics, &results);
        }
        if (options->report.json || options->report.explain)
            kernel_set_analyse(set, options->report.explain);
    }
    print_stats(sets, &options->report);
    ExitStatus status = report_limits(&results);
    return is_complete ? status : EXIT_TROUBLE;
}
