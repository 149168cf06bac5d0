#include "report/summary/markdown.h"

#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "diff/verdict.h"

#include <stdio.h>
#include <string.h>

/* In bytes. A comment on GitHub may have 65,536 characters. */
enum { LIST_BUDGET = 6000, TABLE_BUDGET = 22000, WHOLE_BUDGET = 59000 };
enum { LEAST_DIFF_BYTES = 1500, LONGEST_TEXT = 400 };

/* Character references mean the same in Markdown, in a table and in HTML. */
static void append_text(GString *out, const char *text)
{
    g_autofree char *safe = printable(text);
    const char *at = safe;
    for (unsigned count = 0; *at && count < LONGEST_TEXT; at = g_utf8_next_char(at), count++) {
        bool is_inside_word =
            *at == '_' && at > safe && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("<>&|*_`[]\\~@#$\n", *at) && !is_inside_word)
            g_string_append_printf(out, "&#%d;", *at);
        else
            g_string_append_len(out, at, g_utf8_next_char(at) - at);
    }
    if (*at)
        g_string_append(out, "...");
}

static void append_list(GString *out, const char *title, const GPtrArray *lines)
{
    if (!lines->len)
        return;
    g_string_append_printf(out, "\n**%s**\n\n", title);
    size_t end = out->len + LIST_BUDGET;
    unsigned count = 0;
    for (; count < lines->len && out->len < end; count++) {
        append_text(g_string_append(out, "- "), lines->pdata[count]);
        g_string_append_c(out, '\n');
    }
    if (count < lines->len)
        g_string_append_printf(out, "- and %u more\n", lines->len - count);
}

static void append_cell(GString *out, const char *text)
{
    append_text(g_string_append(out, "| "), text);
    g_string_append_c(out, ' ');
}

static void append_table(GString *out, const Overview *overview, const GArray *rows)
{
    bool has_arch = overview_has_several_archs(overview);
    g_string_append_printf(out, "\n| file | kernel %s| verdict ", has_arch ? "| arch " : "");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        append_cell(out, metric_name(metric));
    g_string_append_printf(out, "|\n|---|---%s|---", has_arch ? "|---" : "");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        g_string_append(out, "|--:");
    g_string_append(out, "|\n");
    size_t end = out->len + TABLE_BUDGET;
    unsigned count = 0;
    for (; count < rows->len && out->len < end; count++) {
        const OverviewRow *row = &g_array_index(rows, OverviewRow, count);
        append_cell(out, path_for_display(row->unit->file));
        append_cell(out, row->label);
        if (has_arch)
            append_cell(out, row->kernel->arch);
        append_cell(out, verdict_name(row->kernel->figures.verdict));
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            append_cell(out, row->figures[metric]);
        g_string_append(out, "|\n");
    }
    if (count < rows->len)
        g_string_append_printf(out, "\n%u more rows do not fit.\n", rows->len - count);
}

/* Whole lines, in a fence that none of them can close. */
static void append_fenced(GString *out, const char *text, size_t room)
{
    size_t length = strlen(text);
    const char *end = length > room ? memrchr(text, '\n', room) : text + length - 1;
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(text, fence->str))
        g_string_append_c(fence, '`');
    g_string_append_printf(out, "%sdiff\n%.*s\n%s%s\n", fence->str, end ? (int)(end - text) : 0,
                           text, length > room ? "(cut short)\n" : "", fence->str);
}

static void append_folds(GString *out, const GArray *rows)
{
    unsigned left = 0;
    FOR_EACH_VALUE(const OverviewRow, row, rows)
        left += *row->kernel->details != '\0';
    FOR_EACH_VALUE(const OverviewRow, row, rows) {
        if (!*row->kernel->details)
            continue;
        size_t room = WHOLE_BUDGET - MIN(out->len, WHOLE_BUDGET);
        g_autoptr(GString) fold = g_string_new("\n<details><summary>");
        append_text(fold, row->kernel->label);
        append_text(g_string_append(fold, " in "), path_for_display(row->unit->file));
        append_text(g_string_append(fold, *row->kernel->remarks ? ": " : ""), row->kernel->remarks);
        g_string_append(fold, "</summary>\n\n");
        size_t share = MAX(room / MAX(left, 1), LEAST_DIFF_BYTES);
        append_fenced(fold, row->kernel->details + 1, share - MIN(share, fold->len + 100));
        g_string_append(fold, "\n</details>\n");
        if (fold->len > room)
            break;
        g_string_append(out, fold->str);
        left--;
    }
    if (left)
        g_string_append_printf(out, "\nThe changes of %u more kernel%s do not fit.\n", left,
                               plural(left));
}

void print_markdown(const Overview *overview, const LimitResults *limits)
{
    g_autoptr(GString) out = g_string_new("");
    for (int side = OLD; side <= NEW; side++) {
        g_autofree char *heading = overview_heading(overview, side);
        append_text(g_string_append(out, side == OLD ? "### Kernels: " : " against "),
                    overview->titles[side]);
        if (!*heading)
            continue;
        append_text(g_string_append(out, " ("), heading);
        g_string_append_c(out, ')');
    }
    g_string_append_c(out, '\n');

    g_autoptr(GArray) rows = overview_rows(overview);
    g_autoptr(GPtrArray) worse = overview_worse(overview, rows);
    g_autoptr(GPtrArray) failures = words_new();
    FOR_EACH(const UnitSummary, unit, overview->units) {
        g_autofree char *line = unit_error_line(unit);
        if (unit->state == UNIT_FAILED)
            words_add_printf(failures, "%s: %s", path_for_display(unit->file), line);
    }
    append_list(out, "Worse", worse);
    append_list(out, "Not compared", failures);
    append_list(out, "Broken limits", limits->failed);
    if (rows->len)
        append_table(out, overview, rows);
    g_autofree char *tally = overview_tally(overview);
    if (*tally)
        g_string_append_printf(out, "\n%s.\n", tally);
    append_folds(out, rows);
    fputs(out->str, stdout);
}
