#include "report/summary/stats.h"
#include "cli/kernels.h"
#include "cli/project.h"
#include "report/jsonlisting.h"
#include "report/summary/summarise.h"
#include "report/summary/unitsjson.h"

ExitStatus command_stats(const Options *options)
{
    if (options->is_project)
        return command_project(options);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) limits = limits_parse(options->limits, false, &error);
    if (!limits)
        return report_trouble(error);
    bool is_complete;
    g_autoptr(GArray) sets = kernel_sets_build(options, &is_complete);
    if (!sets->len)
        return EXIT_TROUBLE;
    SummaryOptions wishes = {
        .report = options->report, .limits = limits, .has_colour = print_takes_colour(stdout)};
    g_autoptr(UnitSummary) unit = summarise_sets(options->request->file, sets, &wishes);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_ptr_array_add(units, unit);
    if (options->report.json) {
        json_t *head = json_listing_head(g_array_index(sets, KernelSet, 0).build);
        json_print_kernels(head, units, options->report.order);
    } else {
        print_stats(units, options->report.order, false);
        print_stats_remarks(units);
    }
    ExitStatus status = report_limits(&unit->limits);
    return is_complete ? status : EXIT_TROUBLE;
}
