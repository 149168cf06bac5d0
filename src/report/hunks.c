#include "report/hunks.h"

#include "base/path.h"
#include "diff/shown.h"
#include "diff/verdict.h"
#include "report/analysis.h"

#include <string.h>

enum { CONTEXT_ROWS = 2, SIDE_BY_SIDE_WIDTH = 120 };

Ink verdict_ink(Verdict verdict)
{
    static const Ink inks[] = {[VERDICT_IDENTICAL] = INK_DIM,
                               [VERDICT_RENAMED_REGISTERS] = INK_CYAN,
                               [VERDICT_CHANGED] = INK_YELLOW,
                               [VERDICT_ADDED] = INK_GREEN,
                               [VERDICT_REMOVED] = INK_RED};
    return inks[verdict];
}

Ink change_ink(int change)
{
    if (!change)
        return INK_PLAIN;
    return change > 0 ? INK_RED : INK_GREEN;
}

void table_add_metrics(Table *table, const Metrics sides[SIDE_COUNT], Metric count)
{
    for (Metric metric = 0; metric < count; metric++) {
        g_autofree char *text = metric_format(sides, metric);
        table_add(table, change_ink(metric_change(sides, metric)), "%s", text);
    }
}

static Ink row_ink(const DiffRow *row, int side, bool is_picked)
{
    if (row->kind == ROW_SAME)
        return INK_PLAIN;
    if (row->kind < ROW_CHANGED)
        return row->kind == ROW_MOVED ? INK_MAGENTA : INK_DIM;
    if (side == OLD)
        return is_picked ? INK_RED_MARKED : INK_RED;
    return is_picked ? INK_GREEN_MARKED : INK_GREEN;
}

/* Returns the columns used, at most `width` unless that is 0. */
static int print_side(FILE *stream, const Sheet *sheet, const DiffRow *row, int side, int width)
{
    if (row->lines[side] == UNMATCHED)
        return 0;
    g_auto(ShownLine) line = sheet_show(sheet, row, side);
    print(stream, row_ink(row, side, false), "%c %5s  ", row_sign(row, side), line.number);
    int used = 4 + MAX((int)strlen(line.number), 5);
    for (const char *at = line.text; *at && (!width || used < width);) {
        bool is_picked = line.marks[at - line.text];
        const char *start = at;
        for (; *at && line.marks[at - line.text] == is_picked && (!width || used < width); used++)
            at = g_utf8_next_char(at);
        print_span(stream, row_ink(row, side, is_picked), start, at - start);
    }

    const Side *own = sheet->sides[side];
    const Sources *sources = own->listing->sources;
    FrameId id = sources_resting_frame(sources, side_line(own, row->lines[side])->frame);
    if (!id || row->kind < ROW_MOVED)
        return used;
    g_autofree char *place = g_strdup_printf("  // %s:%u", path_name(frame_file(sources, id)->path),
                                             sources_frame(sources, id)->line);
    if (!width || used + (int)strlen(place) <= width) {
        print(stream, INK_DIM, "%s", place);
        used += (int)g_utf8_strlen(place, -1);
    }
    return used;
}

static void print_row(FILE *stream, const Sheet *sheet, unsigned index, int width)
{
    const DiffRow *row = sheet_row(sheet, index);
    if (width) {
        fprintf(stream, "%*s", width + 1 - print_side(stream, sheet, row, OLD, width), "");
        print_side(stream, sheet, row, NEW, width);
        fputc('\n', stream);
        return;
    }
    for (int side = OLD; side <= NEW; side++)
        if ((side == NEW || sheet_row_is_change(sheet, index)) &&
            print_side(stream, sheet, row, side, 0))
            fputc('\n', stream);
}

/* The source behind a hunk's first change, from the revision that the change is in. */
static void print_hunk_heading(FILE *stream, const Sheet *sheet, unsigned index)
{
    while (index + 1 < sheet->rows->len && !sheet_row_is_change(sheet, index))
        index++;
    const DiffRow *row = sheet_row(sheet, index);
    int side = row->lines[NEW] == UNMATCHED ? OLD : NEW;
    const Side *own = sheet->sides[side];
    const char *text =
        report_source_text(own->listing->sources, side_line(own, row->lines[side])->frame);
    print(stream, INK_CYAN, "@@%s%s\n", *text ? " " : "", text);
}

void print_hunks(FILE *stream, KernelDiff *pair, const char *label, Form form, int columns)
{
    if (!pair->kernels[OLD] || !pair->kernels[NEW] ||
        (form != FORM_PTX && pair->verdict == VERDICT_IDENTICAL))
        return;
    const Sheet *sheet = kernel_diff_sheet(pair, form);
    g_autofree bool *is_shown = sheet_unfolded(sheet, CONTEXT_ROWS);
    int width = columns >= SIDE_BY_SIDE_WIDTH ? (columns - 1) / 2 : 0; /* 0: unified */
    bool has_heading = false;
    for (unsigned i = 0; i < sheet->rows->len; i++) {
        if (!is_shown[i])
            continue;
        if (!has_heading)
            print(stream, INK_BOLD, "\n%s: %s\n", label, verdict_name(pair->verdict));
        has_heading = true;
        if (i == 0 || !is_shown[i - 1])
            print_hunk_heading(stream, sheet, i);
        print_row(stream, sheet, i, width);
    }
}
