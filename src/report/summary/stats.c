#include "report/summary/stats.h"

#include "base/path.h"
#include "base/words.h"
#include "report/print.h"
#include "report/summary/overview.h"

void stats_add_figure(Table *table, const Metrics *metrics, Metric metric, unsigned block_size)
{
    g_autofree char *figure = metric_figure(metrics, metric);
    int value = metrics->values[metric];
    if (value == UNKNOWN_AMOUNT)
        table_add(table, INK_DIM, "%s", figure);
    else if (metric == METRIC_OCCUPANCY)
        table_add(table, INK_PLAIN, "%s@%u", figure, block_size);
    else
        table_add(table, value && metric_info(metric)->is_waste ? INK_RED : INK_PLAIN, "%s",
                  figure);
}

/* The usual ones, and then that of the order if it is another. */
static bool column_at(unsigned position, MetricOrder order, Metric *metric)
{
    if (metric_at(IN_STATS, position, metric))
        return true;
    bool is_next = metric_at(IN_STATS, position - 1, metric);
    *metric = order.metric;
    return is_next && order.by_metric && !metric_info(order.metric)->positions[IN_STATS];
}

static void print_table(const GPtrArray *kernels, MetricOrder order, bool has_files)
{
    Table *table = table_new("ll", WORDS("kernel", "arch"));
    Metric metric;
    for (unsigned i = 1; column_at(i, order, &metric); i++)
        table_add_column(table, 'r', metric_name(metric));
    if (has_files)
        table_add_column(table, 'l', "file");
    FOR_EACH(const KernelSummary, kernel, kernels) {
        table_add(table, INK_PLAIN, "%s", kernel->label);
        table_add(table, INK_PLAIN, "%s", kernel->arch);
        for (unsigned i = 1; column_at(i, order, &metric); i++)
            stats_add_figure(table, &kernel->figures.sides[NEW], metric,
                             kernel->figures.block_size);
        if (has_files)
            table_add(table, INK_DIM, "%s", path_for_display(kernel->file));
    }
    table_finish(table);
    FOR_EACH(const KernelSummary, kernel, kernels)
        fputs(kernel->details, stdout);
}

static void print_failure(const UnitSummary *unit)
{
    if (unit->state != UNIT_FAILED)
        return;
    g_autofree char *line = unit_error_line(unit);
    print(stdout, INK_RED, "%s  failed: %s\n\n", path_for_display(unit->file), line);
}

void print_unit_stats(const UnitSummary *unit)
{
    print_failure(unit);
    if (!unit->kernels->len)
        return;
    print(stdout, INK_BOLD, "%s\n", path_for_display(unit->file));
    if (*unit->headings[NEW])
        print(stdout, INK_YELLOW, "%s\n", unit->headings[NEW]);
    print_table(unit->kernels, (MetricOrder){0}, false);
    putchar('\n');
    fflush(stdout);
}

void print_stats(const GPtrArray *units, MetricOrder order, bool has_files)
{
    FOR_EACH(const UnitSummary, unit, units) {
        print_failure(unit);
        if (has_files && *unit->headings[NEW])
            print(stdout, INK_YELLOW, "%s: ", path_for_display(unit->file));
        if (*unit->headings[NEW])
            print(stdout, INK_YELLOW, "%s\n", unit->headings[NEW]);
    }
    g_autoptr(GPtrArray) kernels = kernel_summaries_sort(units, order);
    print_table(kernels, order, has_files);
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
