#include "report/summary/difftext.h"

#include "base/path.h"
#include "base/words.h"
#include "diff/verdict.h"
#include "report/hunks.h"

#include <string.h>

static void print_heading(const Overview *overview)
{
    for (int side = OLD; side <= NEW; side++) {
        g_autofree char *heading = overview_heading(overview, side);
        print(stdout, INK_BOLD, "%s %s", side == OLD ? "---" : "+++", overview->titles[side]);
        if (*heading)
            print(stdout, INK_PLAIN, "  (%s)", heading);
        putchar('\n');
    }
    putchar('\n');
}

static void print_worse(const Overview *overview, const GArray *rows)
{
    g_autoptr(GPtrArray) lines = overview_worse(overview, rows);
    if (!lines->len)
        return;
    print(stdout, INK_BOLD, "Worse\n");
    FOR_EACH(const char, line, lines)
        print(stdout, INK_RED, "  %s\n", line);
    putchar('\n');
}

static void print_rows(const Overview *overview, const GArray *rows)
{
    bool has_arch = overview_has_several_archs(overview);
    Table *table = table_new("", NULL);
    if (overview->has_many)
        table_add_column(table, 'l', "file");
    table_add_column(table, 'l', "kernel");
    if (has_arch)
        table_add_column(table, 'l', "arch");
    table_add_column(table, 'l', "verdict");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        table_add_column(table, 'r', metric_name(metric));
    table_add_column(table, 'l', "");
    FOR_EACH_VALUE(const OverviewRow, row, rows) {
        const KernelFigures *figures = &row->kernel->figures;
        if (overview->has_many)
            table_add(table, INK_PLAIN, "%s", path_for_display(row->unit->file));
        table_add(table, INK_PLAIN, "%s", row->label);
        if (has_arch)
            table_add(table, INK_PLAIN, "%s", row->kernel->arch);
        table_add(table, verdict_ink(figures->verdict), "%s", verdict_name(figures->verdict));
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            table_add(table, change_ink(row->changes[metric]), "%s", row->figures[metric]);
        table_add(table, INK_DIM, "%s", figures->group_size > 1 ? "" : row->kernel->remarks);
    }
    table_finish(table);
}

/* The details of many units were made without a terminal in mind. */
static void print_in_colour(const char *details)
{
    for (const char *line = details, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        Ink ink = INK_PLAIN;
        if (*line == '+' || *line == '-')
            ink = *line == '+' ? INK_GREEN : INK_RED;
        else if (*line == '@')
            ink = INK_CYAN;
        else if (g_ascii_isalpha(*line) && line[1] != ' ')
            ink = INK_BOLD;
        print_span(stdout, ink, line, end - line);
        putchar('\n');
    }
}

void print_diff(const Overview *overview)
{
    g_autoptr(GArray) rows = overview_rows(overview);
    print_heading(overview);
    print_worse(overview, rows);
    if (rows->len)
        print_rows(overview, rows);
    FOR_EACH(const UnitSummary, unit, overview->units) {
        g_autofree char *line = unit_error_line(unit);
        if (unit->state == UNIT_FAILED)
            print(stdout, INK_RED, "%s  failed: %s\n", path_for_display(unit->file), line);
    }
    g_autofree char *tally = overview_tally(overview);
    if (*tally)
        print(stdout, INK_DIM, "%s\n", tally);
    bool has_groups = false;
    FOR_EACH_VALUE(const OverviewRow, row, rows)
        has_groups |= row->kernel->figures.group_size > 1;
    if (has_groups)
        print(stdout, INK_DIM, "--kernel NAME lists each instantiation of a template\n");
    FOR_EACH_VALUE(const OverviewRow, row, rows) {
        if (overview->has_many)
            print_in_colour(row->kernel->details);
        else
            fputs(row->kernel->details, stdout);
    }
}
