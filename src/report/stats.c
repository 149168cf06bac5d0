#include "report/stats.h"

#include "analysis/metric_table.h"
#include "pipeline/caveats.h"
#include "report/analysis.h"
#include "report/jsonlisting.h"

static void print_reports(const GArray *sets, const KernelSet *set, Launch launch)
{
    FOR_EACH(Analysis, analysis, set->analyses) {
        if (!analysis->kernel->length)
            continue;
        g_autoptr(GArray) findings = findings_find(analysis, set->build->diagnostics);
        g_autoptr(GPtrArray) lines = words_new();
        Mix mix = analysis_mix(analysis, NULL);
        report_findings(lines, analysis, findings);
        report_peak(lines, analysis);
        report_occupancy(lines, analysis->kernel, launch);
        report_loops(lines, analysis);
        report_mix(lines, "Mix", &mix);
        g_autofree char *title = kernel_title(analysis->kernel, sets->len > 1 ? set->build : NULL);
        print_report(title, lines);
        analysis_trim(analysis);
    }
}

static void add_row(Table *table, const Build *build, const Kernel *kernel, Launch launch)
{
    g_autofree char *arch = build_title(build);
    table_add(table, INK_PLAIN, "%s", kernel->label);
    table_add(table, INK_PLAIN, "%s", arch);
    Metrics metrics = metrics_at_launch(kernel, launch);
    Metric metric;
    for (unsigned i = 1; metric_at(IN_STATS, i, &metric); i++) {
        g_autofree char *figure = metric_figure(&metrics, metric);
        int value = metrics.values[metric];
        BlockNeeds needs;
        if (value == UNKNOWN_AMOUNT)
            table_add(table, INK_DIM, "%s", figure);
        else if (metric == METRIC_OCCUPANCY && block_needs_of(kernel, launch, &needs))
            table_add(table, INK_PLAIN, "%s@%u", figure, needs.block_size);
        else
            table_add(table, value && metric_info(metric)->is_waste ? INK_RED : INK_PLAIN, "%s",
                      figure);
    }
}

static void print_table(const GArray *sets, Launch launch)
{
    Table *table = table_new("ll", WORDS("kernel", "arch"));
    Metric metric;
    for (unsigned i = 1; metric_at(IN_STATS, i, &metric); i++)
        table_add_column(table, 'r', metric_name(metric));
    bool lacks_size = false;
    FOR_EACH_VALUE(const KernelSet, set, sets) {
        FOR_EACH(const Kernel, kernel, set->kernels) {
            add_row(table, set->build, kernel, launch);
            lacks_size |= kernel->is_entry && launch_lacks_shared_size(kernel, launch);
        }
    }
    g_autofree char *caveats = caveats_describe(g_array_index(sets, KernelSet, 0).build);
    if (*caveats)
        print(stdout, INK_YELLOW, "%s\n", caveats);
    table_finish(table);
    fflush(stdout);
    if (lacks_size)
        say("dynamic shared memory is not counted; give its size with --block THREADS,BYTES");
}

void print_stats(const GArray *sets, const ReportOptions *options)
{
    if (options->json) {
        json_print_listing((const KernelSet *)sets->data, sets->len, options->launch, 0);
        return;
    }
    print_table(sets, options->launch);
    for (unsigned i = 0; options->explain && i < sets->len; i++)
        print_reports(sets, &g_array_index(sets, KernelSet, i), options->launch);
}
