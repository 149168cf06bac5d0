#include "analysis/report.h"
#include "base/words.h"
#include "build/pressure.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/print.h"
#include "cli/subject.h"
#include "compare/limit.h"

static void add_amount(Table *table, int amount, bool is_bad)
{
    if (amount == UNKNOWN_AMOUNT)
        table_add(table, INK_DIM, "-");
    else
        table_add(table, is_bad && amount ? INK_RED : INK_PLAIN, "%d", amount);
}

static void add_occupancy(Table *table, const Kernel *kernel, Launch launch)
{
    Demand demand;
    if (demand_of(kernel, launch, &demand))
        table_add(table, INK_PLAIN, "%.0f%%@%u", occupancy_of(&demand).percent, demand.block_size);
    else
        table_add(table, INK_DIM, "-");
}

static void print_reports(const Subject *subject, Launch launch)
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
        print_report(analysis->kernel->label, lines);
    }
}

static void print_table(const Subject *subject, Launch launch)
{
    Table *table = table_new("llrrrrrrr");
    table_add_headings(table, WORDS("kernel", "arch", "instructions", "registers", "shared",
                                    "stack", "spill-stores", "spill-loads", "occupancy"));
    for (unsigned i = 0; i < subject->kernels->len; i++) {
        const Kernel *kernel = subject->kernels->pdata[i];
        table_add(table, INK_PLAIN, "%s", kernel->label);
        table_add(table, INK_PLAIN, "%s", subject->build->listing->arch);
        add_amount(table, kernel_instruction_count(kernel), false);
        for (int resource = 0; resource < RESOURCE_COUNT; resource++)
            add_amount(table, kernel->resources[resource], resource >= RESOURCE_SPILL_STORE_BYTES);
        add_occupancy(table, kernel, launch);
    }
    table_finish(table);
}

ExitStatus command_stats(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) limits = limits_parse(options->limits, false, &error);
    if (!limits)
        return report_trouble(error);
    g_auto(Subject) subject = {0};
    if (!subject_build(options, options->request, &subject))
        return EXIT_TROUBLE;
    g_autoptr(GPtrArray) failures = words_new();
    for (unsigned i = 0; i < subject.kernels->len; i++) {
        const Kernel *kernel = subject.kernels->pdata[i];
        if (!limits_check(limits, kernel->label,
                          (Metrics[]){metrics_of_kernel(NULL), metrics_of_kernel(kernel)}, failures,
                          &error))
            return report_trouble(error);
    }
    if (options->explain)
        subject.pressure = pressure_measure(subject.build->recipe, subject.kernels, NULL);
    if (options->json)
        json_print_listing(&subject, options->launch, 0);
    else
        print_table(&subject, options->launch);
    if (options->explain && !options->json)
        print_reports(&subject, options->launch);
    return report_failures(failures);
}
