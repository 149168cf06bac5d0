#include "report/summary/stats.h"

#include "base/path.h"
#include "base/words.h"
#include "report/print.h"
#include "report/summary/overview.h"

static void add_row(Table *table, const KernelSummary *kernel)
{
    table_add(table, INK_PLAIN, "%s", kernel->label);
    table_add(table, INK_PLAIN, "%s", kernel->arch);
    const Metrics *metrics = &kernel->figures.sides[NEW];
    Metric metric;
    for (unsigned i = 1; metric_at(IN_STATS, i, &metric); i++) {
        g_autofree char *figure = metric_figure(metrics, metric);
        int value = metrics->values[metric];
        if (value == UNKNOWN_AMOUNT)
            table_add(table, INK_DIM, "%s", figure);
        else if (metric == METRIC_OCCUPANCY)
            table_add(table, INK_PLAIN, "%s@%u", figure, kernel->figures.block_size);
        else
            table_add(table, value && metric_info(metric)->is_waste ? INK_RED : INK_PLAIN, "%s",
                      figure);
    }
}

void print_stats(const UnitSummary *unit, bool has_title)
{
    if (unit->state == UNIT_FAILED) {
        g_autofree char *line = unit_error_line(unit);
        print(stdout, INK_RED, "%s  failed: %s\n\n", path_for_display(unit->file), line);
    }
    if (!unit->kernels->len)
        return;
    if (has_title)
        print(stdout, INK_BOLD, "%s\n", path_for_display(unit->file));
    if (*unit->headings[NEW])
        print(stdout, INK_YELLOW, "%s\n", unit->headings[NEW]);
    Table *table = table_new("ll", WORDS("kernel", "arch"));
    Metric metric;
    for (unsigned i = 1; metric_at(IN_STATS, i, &metric); i++)
        table_add_column(table, 'r', metric_name(metric));
    FOR_EACH(const KernelSummary, kernel, unit->kernels)
        add_row(table, kernel);
    table_finish(table);
    FOR_EACH(const KernelSummary, kernel, unit->kernels)
        fputs(kernel->details, stdout);
    if (has_title)
        putchar('\n');
    fflush(stdout);
}

void print_stats_remarks(const GPtrArray *units)
{
    bool lacks_size = false;
    FOR_EACH(const UnitSummary, unit, units)
        FOR_EACH(const KernelSummary, kernel, unit->kernels)
            lacks_size |= kernel->figures.lacks_shared_size;
    if (lacks_size)
        say("dynamic shared memory is not counted; give its size with --block THREADS,BYTES");
}
