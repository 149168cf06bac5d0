#include "ui/diff/paint.h"

#include "base/path.h"
#include "diff/shown.h"
#include "diff/verdict.h"
#include "ui/model/search.h"
#include "ui/term/syntax.h"
#include "ui/widget/bars.h"
#include "ui/widget/figures.h"

#include <string.h>

enum { LEAST_NAME_WIDTH = 16 };
enum { UNIFIED_BELOW_WIDTH = 110, ORIGIN_ROWS = 6, LEAST_HEIGHT_FOR_ORIGINS = 20 };

KernelDiff *diff_screen_selected(const DiffScreen *screen)
{
    return screen->list.count ? screen->session.result->kernels->pdata[screen->list.cursor] : NULL;
}

static void paint_verdicts(const GPtrArray *kernels, const Scroll *scroll, bool has_focus,
                           Rect rect)
{
    int name_width = LEAST_NAME_WIDTH, widths[METRIC_COUNT];
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        widths[metric] = (int)strlen(metric_name(metric)) + 2;
    for (int row = scroll->top; row < scroll_end(scroll); row++) {
        const KernelDiff *pair = kernels->pdata[row];
        name_width = MAX(name_width, text_columns(kernel_diff_subject(pair)->label) + 2);
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            g_autofree char *text = metric_format(
                (Metrics[]){metrics_of_side(pair, OLD), metrics_of_side(pair, NEW)}, metric);
            widths[metric] = MAX(widths[metric], text_columns(text) + 2);
        }
    }
    name_width = MIN(name_width, MAX(rect.width / 3, LEAST_NAME_WIDTH));
    Pen pen = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TITLE);
    g_autofree char *title =
        g_strdup_printf(" Kernel %d/%d ", MIN(scroll->cursor + 1, scroll->count), scroll->count);
    Pen cell = pen_split_left(&pen, name_width + 1);
    pen_text(&cell, has_focus ? STYLE_TITLE_FOCUSED : STYLE_TITLE, title);
    pen_printf(&pen, STYLE_TITLE, "%-*s", VERDICT_WIDTH, "verdict");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        pen_printf(&pen, STYLE_TITLE, "%*s", widths[metric], metric_name(metric));

    for (int row = scroll->top; row < MIN(scroll->count, scroll->top + rect.height); row++) {
        const KernelDiff *pair = kernels->pdata[row];
        pen = begin_row(rect, scroll, row, has_focus);
        cell = pen_split_left(&pen, name_width - 1);
        g_autofree char *label =
            label_for_width(kernel_diff_subject(pair)->label, cell.end - cell.x);
        pen_code(&cell, label, NULL, NULL, STYLE_TEXT, 0);
        pen_printf(&pen, verdict_style(pair->verdict), " %-*s", VERDICT_WIDTH,
                   verdict_name(pair->verdict));
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            paint_metric(&pen, (Metrics[]){metrics_of_side(pair, OLD), metrics_of_side(pair, NEW)},
                         metric, widths[metric]);
    }
}

static Style row_style(const DiffRow *row, int side)
{
    if (row->kind == ROW_SAME)
        return STYLE_TEXT;
    if (row->kind < ROW_CHANGED)
        return row->kind == ROW_MOVED ? STYLE_MOVED : STYLE_DIM;
    return side == OLD ? STYLE_REMOVED : STYLE_ADDED;
}

static void paint_side(const Folds *folds, uint32_t index, int side, const char *needle, Pen *pen)
{
    const DiffRow *row = sheet_row(folds->sheet, index);
    if (row->lines[side] == UNMATCHED)
        return;
    g_auto(ShownLine) line = sheet_show(folds->sheet, row, side);
    Style style = row_style(row, side);
    pen_printf(pen, style == STYLE_TEXT ? STYLE_DIM : style, "%c %5s  ", row_sign(row, side),
               line.number);

    /* Syntax colours would drown those of the changes. */
    size_t length = strlen(line.text);
    g_autofree uint8_t *styles =
        memset(g_malloc(length + 1), *line.number ? (int)style : STYLE_STRONG, length + 1);
    g_autofree bool *found = search_marks(line.text, needle);
    /* Among real changes, renamed registers are not worth the eye's while. */
    const bool *picked = sheet_row_is_change(folds->sheet, index) ? line.marks : NULL;
    Style mark_style = found ? STYLE_FOUND : STYLE_PICKED;
    pen_code(pen, line.text, styles, found ? found : picked, mark_style, folds->scroll.left);
}

static void paint_folds(const Folds *folds, const char *needle, bool has_focus, Rect rect)
{
    const Scroll *scroll = &folds->scroll;
    for (int index = scroll->top; index < MIN(scroll->count, scroll->top + rect.height); index++) {
        const FoldRow *row = &g_array_index(folds->rows, FoldRow, index);
        Pen pen = begin_row(rect, scroll, index, has_focus);
        if (row->folded) {
            pen_printf(&pen, STYLE_DIM, "─── %u rows folded ", row->folded);
            pen_fill(&pen, STYLE_BORDER, "─");
            continue;
        }
        if (!folds->is_unified) {
            Pen left = pen_split_left(&pen, (pen.end - pen.x) / 2);
            pen_text(&pen, STYLE_BORDER, "│");
            paint_side(folds, row->row, OLD, needle, &left);
        }
        paint_side(folds, row->row, row->side, needle, &pen);
    }
}

const Frame *origin_of(const Sheet *sheet, uint32_t row, int side)
{
    enum { MOST_ROWS_UP = 64 };
    for (uint32_t at = row + 1; at-- > 0 && row - at < MOST_ROWS_UP;) {
        int32_t line = sheet_row(sheet, at)->lines[side];
        if (line == UNMATCHED)
            continue;
        const Sources *sources = sheet->sides[side]->listing->sources;
        FrameId id = sources_resting_frame(sources, side_line(sheet->sides[side], line)->frame);
        return id ? sources_frame(sources, id) : NULL;
    }
    return NULL;
}

static void paint_origin(const Sheet *sheet, uint32_t row, int side, Rect rect)
{
    const Frame *frame = origin_of(sheet, row, side);
    const SourceFile *file =
        frame ? sources_file(sheet->sides[side]->listing->sources, frame->file) : NULL;
    Pen pen = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TITLE);
    pen_printf(&pen, STYLE_TITLE, " %s  ", side == OLD ? "old" : "new");
    if (!frame) {
        pen_text(&pen, STYLE_DIM, "no source line");
        return;
    }
    pen_printf(&pen, STYLE_TITLE, "%s:%u", path_name(file->path), frame->line);
    unsigned first = frame->line - MIN(frame->line - 1, (unsigned)rect.height / 2);
    bool in_comment = syntax_starts_in_comment(file->text, first);
    bool is_its_own = sheet_row(sheet, row)->lines[side] != UNMATCHED;
    for (unsigned line = first;
         line < first + (unsigned)rect.height && line <= text_line_count(file->text); line++) {
        bool is_linked = line == frame->line && is_its_own;
        pen = pen_begin(rect, (int)(line - first), is_linked ? STYLE_LINKED : STYLE_TEXT);
        pen_text(&pen, STYLE_STRONG, is_linked ? "▌" : " ");
        pen_printf(&pen, STYLE_DIM, "%5u  ", line);
        g_autofree uint8_t *styles =
            syntax_of_source(file->path, text_line(file->text, line), &in_comment);
        pen_code(&pen, text_line(file->text, line), styles, NULL, STYLE_TEXT, 0);
    }
}

/* Each side's own source around the row under the cursor, with the place as a title. */
static void paint_origins(const Folds *folds, Rect rect)
{
    const FoldRow *cursor = folds_cursor(folds);
    if (!cursor)
        return;
    if (folds->is_unified) {
        paint_origin(folds->sheet, cursor->row, cursor->side, rect);
        return;
    }
    Rect left = rect, right = rect;
    left.width = 1 + (rect.width - 1) / 2;
    Rect border = {.x = rect.x + left.width, .y = rect.y, .width = 1, .height = rect.height};
    right.x = border.x + 1;
    right.width -= left.width + 1;
    paint_origin(folds->sheet, cursor->row, OLD, left);
    for (int row = 0; row < rect.height; row++) {
        Pen pen = pen_begin(border, row, row ? STYLE_TEXT : STYLE_TITLE);
        pen_text(&pen, STYLE_BORDER, "│");
    }
    paint_origin(folds->sheet, cursor->row, NEW, right);
}

static void paint_note(Rect *rect, const char *lead, const char *text)
{
    Pen pen = pen_begin(rect_take_rows(rect, 1), 0, STYLE_TEXT);
    pen_printf(&pen, STYLE_WARNING, " %s%s", lead, text);
}

static void paint_notes(const DiffResult *result, Rect *rect)
{
    if (result->is_provisional)
        paint_note(rect, "provisional: ", "built alone; any other kernels are not judged yet");
    if (result->scope)
        paint_note(rect, "Verdicts ", result->scope);
    for (int side = OLD; side <= NEW; side++)
        for (unsigned i = 0; result->sides[side] && i < result->sides[side]->notes->len; i++)
            paint_note(rect, "", result->sides[side]->notes->pdata[i]);
}

static void paint_code(DiffScreen *screen, Rect rect)
{
    Pen pen = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TITLE);
    const char *remarks =
        g_hash_table_lookup(screen->session.result->remarks, diff_screen_selected(screen));
    pen_printf(&pen, screen->is_in_code ? STYLE_TITLE_FOCUSED : STYLE_TITLE, " %s ",
               listing_form(diff_screen_selected(screen)->listings[NEW], screen->form)->name);
    pen_printf(&pen, STYLE_STRONG, " %s", remarks ? remarks : "");
    bool has_origins =
        screen->form != FORM_SOURCE && rect.height >= LEAST_HEIGHT_FOR_ORIGINS - ORIGIN_ROWS;
    Rect origins = rect_take_rows(&rect, has_origins ? -ORIGIN_ROWS : 0);
    screen->code_rect = rect;
    screen->folds.scroll.height = rect.height;
    folds_set_unified(&screen->folds, rect.width < UNIFIED_BELOW_WIDTH);
    scroll_to(&screen->folds.scroll, screen->folds.scroll.cursor);
    paint_folds(&screen->folds, screen->session.layer.viewer->needle, screen->is_in_code, rect);
    paint_origins(&screen->folds, origins);
    if (screen->is_in_code && viewer_top(screen->session.layer.viewer) == screen)
        terminal_mark_urgent(rect);
}

void diff_screen_paint(Layer *layer, Rect rect)
{
    DiffScreen *screen = (DiffScreen *)layer;
    const DiffSession *session = &screen->session;
    const DiffResult *result = session->result;
    Pen header = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_BAR);
    pen_printf(&header, STYLE_STRONG, " %s → %s", session->titles[OLD], session->titles[NEW]);
    bool is_building = session->is_busy || result->is_provisional;
    if (is_building)
        pen_text(&header, STYLE_WARNING, "  building…");
    if (screen->caption)
        pen_printf(&header, STYLE_TEXT, "  %s", screen->caption);
    if (!is_building && result->built_with)
        pen_printf(&header, STYLE_TEXT, "  (%s)", result->built_with);

    Pen status = status_begin(layer->viewer, rect_take_rows(&rect, -1));
    for (const HandlerTable *table = layer->type->tables; table->handlers; table++)
        hints_paint(&status, layer, table->handlers);
    /* While it turns to other sides, the diff before must not pass for theirs. */
    if (session->is_turning)
        return;
    paint_notes(result, &rect);
    if (!screen->list.count) {
        draw_paragraph(rect, STYLE_BAD,
                       result->error ? result->error : "Neither side has a kernel.");
        return;
    }
    screen->list.height = screen->is_in_code ? 1 : MIN(screen->list.count, MAX(rect.height / 3, 1));
    scroll_to(&screen->list, screen->list.cursor);
    screen->list_rect = rect_take_rows(&rect, screen->list.height + 1);
    paint_verdicts(result->kernels, &screen->list, !screen->is_in_code, screen->list_rect);
    paint_code(screen, rect);
}
