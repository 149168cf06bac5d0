#include "base/words.h"
#include "cli/commands.h"
#include "cli/limits.h"
#include "cli/subject.h"
#include "pipeline/caveats.h"
#include "pipeline/pressure.h"
#include "report/analysis.h"
#include "report/json.h"
#include "report/print.h"

static const Metric columns[] = {METRIC_INSTRUCTIONS, METRIC_REGISTERS,    METRIC_SHARED,
                                 METRIC_STACK,        METRIC_SPILL_STORES, METRIC_SPILL_LOADS,
                                 METRIC_OCCUPANCY};

/* With the architecture, where there are several. */
static char *title_of(const GArray *subjects, const Kernel *kernel)
{
    if (subjects->len == 1)
        return g_strdup(kernel->label);
    return g_strdup_printf("%s (%s)", kernel->label, kernel->module->arch);
}

static void print_reports(const GArray *subjects, const Subject *subject, Launch launch)
{
    for (unsigned i = 0; i < subject->kernels->len; i++) {
        g_autoptr(Analysis) analysis = subject_analyse(subject, i);
        if (!analysis->kernel->length)
            continue;
        g_autoptr(GArray) findings = findings_find(analysis, subject->build->diagnostics);
        g_autoptr(GPtrArray) lines = words_new();
        Mix mix = analysis_mix(analysis, NULL);
        report_findings(lines, analysis, findings);
        report_peak(lines, analysis);
        report_occupancy(lines, analysis->kernel, launch);
        report_loops(lines, analysis);
        report_mix(lines, "Mix", &mix);
        g_autofree char *title = title_of(subjects, analysis->kernel);
        print_report(title, lines);
    }
}

static void add_row(Table *table, const Kernel *kernel, Launch launch)
{
    table_add(table, INK_PLAIN, "%s", kernel->label);
    table_add(table, INK_PLAIN, "%s", kernel->module->arch);
    Metrics metrics = metrics_at_launch(kernel, launch);
    for (const Metric *metric = columns; metric < columns + G_N_ELEMENTS(columns); metric++) {
        g_autofree char *figure = metric_figure(&metrics, *metric);
        int value = metrics.values[*metric];
        BlockNeeds needs;
        if (value == UNKNOWN_AMOUNT)
            table_add(table, INK_DIM, "%s", figure);
        else if (*metric == METRIC_OCCUPANCY && block_needs_of(kernel, launch, &needs))
            table_add(table, INK_PLAIN, "%s@%u", figure, needs.block_size);
        else
            table_add(table, value && metric_info(*metric)->is_waste ? INK_RED : INK_PLAIN, "%s",
                      figure);
    }
}

static void print_table(const GArray *subjects, Launch launch)
{
    Table *table = table_new("llrrrrrrr");
    table_add_headings(table, WORDS("kernel", "arch"));
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        table_add(table, INK_BOLD, "%s", metric_name(columns[i]));
    bool lacks_size = false;
    for (unsigned i = 0; i < subjects->len; i++) {
        const GPtrArray *kernels = g_array_index(subjects, Subject, i).kernels;
        for (unsigned j = 0; j < kernels->len; j++) {
            const Kernel *kernel = kernels->pdata[j];
            add_row(table, kernel, launch);
            lacks_size |= kernel->is_entry && launch_lacks_shared_size(kernel, launch);
        }
    }
    g_autofree char *caveats = caveats_describe(g_array_index(subjects, Subject, 0).build);
    if (*caveats)
        print(stdout, INK_YELLOW, "%s\n", caveats);
    table_finish(table);
    fflush(stdout);
    if (lacks_size)
        say("dynamic shared memory is not counted; give its size with --block THREADS,BYTES");
}

static void check_limits(const GArray *limits, const GArray *subjects, Launch launch,
                         LimitResults *results)
{
    for (unsigned i = 0; i < subjects->len; i++) {
        const GPtrArray *kernels = g_array_index(subjects, Subject, i).kernels;
        for (unsigned j = 0; j < kernels->len; j++) {
            const Kernel *kernel = kernels->pdata[j];
            Metrics metrics = metrics_at_launch(kernel, launch);
            g_autofree char *title = title_of(subjects, kernel);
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
    g_autoptr(GArray) subjects = subjects_build(options, &is_complete);
    if (!subjects->len)
        return EXIT_TROUBLE;
    g_auto(LimitResults) results = limit_results_new();
    check_limits(limits, subjects, options->launch, &results);

    Subject *all = &g_array_index(subjects, Subject, 0);
    for (unsigned i = 0; options->explain && i < subjects->len; i++)
        all[i].pressure = pressure_measure(all[i].build->recipe, all[i].kernels, NULL);
    if (options->json)
        json_print_listing(all, subjects->len, options->launch, 0);
    else
        print_table(subjects, options->launch);
    for (unsigned i = 0; options->explain && !options->json && i < subjects->len; i++)
        print_reports(subjects, &all[i], options->launch);
    ExitStatus status = report_limits(&results);
    return is_complete ? status : EXIT_TROUBLE;
}
