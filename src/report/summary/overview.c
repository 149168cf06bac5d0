#include "report/summary/overview.h"

#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "report/diffwords.h"

#include <string.h>

enum { MOST_IDENTICAL_ROWS = 6 };

static unsigned count_identical(const Overview *overview)
{
    unsigned count = 0;
    FOR_EACH(const UnitSummary, unit, overview->units)
        FOR_EACH(const KernelSummary, kernel, unit->kernels)
            count += kernel->figures.verdict == VERDICT_IDENTICAL;
    return count;
}

static bool lists_identical(const Overview *overview)
{
    return !overview->has_many && count_identical(overview) <= MOST_IDENTICAL_ROWS;
}

static void row_clear(OverviewRow *row)
{
    g_free(row->label);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        g_free(row->figures[metric]);
}

static void add_range(OverviewRow *row, KernelSummary *const *members, Metric metric)
{
    int least = G_MAXINT, most = G_MININT;
    for (unsigned i = 0; i < row->kernel->figures.group_size; i++) {
        int change = metric_change(members[i]->figures.sides, metric);
        least = MIN(least, change);
        most = MAX(most, change);
    }
    row->changes[metric] = most > 0 ? most : least;
    if (least != most)
        row->figures[metric] = g_strdup_printf("%+d..%+d", least, most);
    else
        row->figures[metric] = most ? g_strdup_printf("%+d", most) : g_strdup("");
}

static OverviewRow row_new(const UnitSummary *unit, unsigned index)
{
    KernelSummary *const *members = (KernelSummary **)unit->kernels->pdata + index;
    const KernelFigures *figures = &members[0]->figures;
    OverviewRow row = {.unit = unit, .kernel = members[0]};
    if (figures->group_size > 1)
        row.label = g_strdup_printf("%s<...> (%u)", row.kernel->family, figures->group_size);
    else
        row.label = g_strdup(row.kernel->label);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (figures->group_size > 1) {
            add_range(&row, members, metric);
        } else {
            row.figures[metric] = metric_format(figures->sides, metric);
            row.changes[metric] = metric_change(figures->sides, metric);
        }
    }
    return row;
}

static int worse_first(const void *a, const void *b)
{
    const OverviewRow *first = a, *second = b;
    return !*first->kernel->worse - !*second->kernel->worse;
}

GArray *overview_rows(const Overview *overview)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(OverviewRow));
    g_array_set_clear_func(rows, (GDestroyNotify)row_clear);
    bool has_identical = lists_identical(overview);
    FOR_EACH(const UnitSummary, unit, overview->units) {
        FOR_EACH(const KernelSummary, kernel, unit->kernels) {
            if (!kernel->figures.group_size ||
                (kernel->figures.verdict == VERDICT_IDENTICAL && !has_identical))
                continue;
            OverviewRow row = row_new(unit, kernel_index);
            g_array_append_val(rows, row);
        }
    }
    g_array_sort(rows, worse_first);
    return rows;
}

bool overview_has_several_archs(const Overview *overview)
{
    const char *first = NULL;
    FOR_EACH(const UnitSummary, unit, overview->units) {
        FOR_EACH(const KernelSummary, kernel, unit->kernels) {
            if (first && !g_str_equal(first, kernel->arch))
                return true;
            first = kernel->arch;
        }
    }
    return false;
}

char *overview_heading(const Overview *overview, int side)
{
    g_autoptr(GPtrArray) headings = words_new();
    FOR_EACH(const UnitSummary, unit, overview->units)
        if (*unit->headings[OLD] && *unit->headings[NEW])
            words_add_once(headings, unit->headings[side]);
    g_autoptr(GPtrArray) parts = words_new();
    if (headings->len)
        words_add_printf(parts, "%s%s", (char *)headings->pdata[0],
                         headings->len > 1 ? "; some units otherwise" : "");
    if (overview->assumes_flags[side] && !(parts->len && strstr(parts->pdata[0], ASSUMED_FLAGS)))
        words_add(parts, ASSUMED_FLAGS);
    return words_join(parts, ", ");
}

static bool spills_more(const OverviewRow *row)
{
    return row->changes[METRIC_SPILLS] > 0 || row->kernel->figures.verdict == VERDICT_ADDED;
}

GPtrArray *overview_worse(const Overview *overview, const GArray *rows)
{
    GPtrArray *lines = words_new();
    bool names_arch = overview_has_several_archs(overview);
    unsigned spilling = 0;
    FOR_EACH_VALUE(const OverviewRow, row, rows) {
        if (!*row->kernel->worse)
            continue;
        GString *line = g_string_new(row->kernel->label);
        if (names_arch)
            g_string_append_printf(line, " (%s)", row->kernel->arch);
        if (overview->has_many)
            g_string_append_printf(line, " in %s", path_for_display(row->unit->file));
        g_string_append_printf(line, ": %s", row->kernel->worse);
        if (row->kernel->figures.group_size > 1)
            g_string_append_printf(line, "; %u more of its instantiations got worse",
                                   row->kernel->figures.group_size - 1);
        g_ptr_array_insert(lines, spills_more(row) ? (int)spilling++ : -1,
                           g_string_free(line, FALSE));
    }
    return lines;
}

char *overview_tally(const Overview *overview)
{
    unsigned states[UNIT_FAILED + 1] = {0};
    FOR_EACH(const UnitSummary, unit, overview->units)
        states[unit->state]++;
    g_autoptr(GPtrArray) parts = words_new();
    unsigned identical = lists_identical(overview) ? 0 : count_identical(overview);
    if (identical)
        words_add_printf(parts, "%u kernel%s identical", identical, plural(identical));
    if (states[UNIT_SAME_TEXT])
        words_add_printf(parts, "%u unit%s the same after preprocessing", states[UNIT_SAME_TEXT],
                         plural(states[UNIT_SAME_TEXT]));
    if (states[UNIT_UNTOUCHED])
        words_add_printf(parts, "%u unit%s not touched", states[UNIT_UNTOUCHED],
                         plural(states[UNIT_UNTOUCHED]));
    return words_join(parts, "; ");
}

char *unit_error_line(const UnitSummary *unit)
{
    return g_strndup(unit->error, strcspn(unit->error, "\n"));
}
