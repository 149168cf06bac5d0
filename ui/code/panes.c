#include "ui/code/panes.h"

#include "base/path.h"
#include "pipeline/advice.h"
#include "toolchain/filetype.h"
#include "ui/code/columns.h"
#include "ui/model/breakpoints.h"
#include "ui/model/links.h"
#include "ui/model/rows.h"
#include "ui/model/search.h"
#include "ui/term/syntax.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const View *view;
    const char *needle;
    bool has_focus;
    const Sheet *changes;
    bool in_comment;
} Painter;

/* Neighbouring lines differ in colour, because it goes by their rank among the lines with code. */
static Style style_of_line(const Kernel *kernel, uint32_t file, uint32_t line)
{
    const LineCost *cost = kernel ? kernel_line_cost(kernel, file, line) : NULL;
    if (!cost)
        return STYLE_DIM;
    return STYLE_LINE_1 +
           (Style)((cost - (const LineCost *)kernel->costs->data) % LINE_STYLE_COUNT);
}

/* Code takes the colour of its line in the source pane's file, else of where that pane would go. */
static Style style_of_row(const View *view, Form form, int row)
{
    if (form == FORM_SOURCE)
        return style_of_line(view->kernel, (uint32_t)view->file, (uint32_t)row + 1);
    FrameId id = row_frame(view, form, row);
    if (view->file != NO_FILE && view->line_of_frame[id])
        return style_of_line(view->kernel, (uint32_t)view->file, view->line_of_frame[id]);
    const Sources *sources = view->listing->sources;
    const Frame *frame = sources_frame(sources, view_resting_frame(view, id));
    return style_of_line(view->kernel, frame->file, frame->line);
}

static Style ground_of_row(const Painter *painter, Form form, int row)
{
    const View *view = painter->view;
    if (form != view->focus)
        return pane_links(&view->panes[form], row) ? STYLE_LINKED : STYLE_TEXT;
    int first, last;
    view_selection(view, &first, &last);
    if (row < first || row > last)
        return STYLE_TEXT;
    return painter->has_focus && row == view->panes[form].scroll.cursor ? STYLE_CURSOR
                                                                        : STYLE_LINKED;
}

static int digits(unsigned number)
{
    return snprintf(NULL, 0, "%u", number);
}

static void paint_source_gutters(const View *view, Pen *pen, int row, Style tint)
{
    uint32_t line = (uint32_t)row + 1;
    pen_printf(pen, tint, "%*u", MAX(digits(text_line_count(view->text)), 3), line);
    pen_text(pen, STYLE_BAD, breakpoints_mark(view, line) ? "●" : " ");
    const Kernel *kernel = view->kernel;
    const LineCost *cost = kernel ? kernel_line_cost(kernel, (uint32_t)view->file, line) : NULL;
    if (cost && cost->instructions) {
        Pen right = pen_split_right(pen, digits(cost->instructions) + 2);
        pen_printf(&right, tint, " %u", cost->instructions);
    }
}

static void paint_sass_gutters(const Painter *painter, Pen *pen, int row, Style tint)
{
    const View *view = painter->view;
    const Instruction *instruction = row_instruction(view, row);
    const Kernel *kernel = view->kernel;
    int width = snprintf(NULL, 0, "%04x",
                         kernel_instruction(kernel, kernel->instructions->len - 1)->address);
    if (!instruction) {
        /* A label stands flush left, unless arrows have to pass it. */
        if (view->shown & SHOW_BRANCHES) {
            pen_printf(pen, tint, "%*s",
                       width + 2 + (view->shown & SHOW_ENCODINGS ? ENCODING_DIGITS : 0), "");
            paint_sass_columns(view, pen, row);
        }
        return;
    }
    pen_printf(pen, tint, "%0*x", width, instruction->address);
    RowKind change = row_change(view, painter->changes, row);
    if (change == ROW_SAME || change == ROW_ADDED)
        pen_text(pen, STYLE_ADDED, change == ROW_ADDED ? "+" : " ");
    else if (change == ROW_MOVED)
        pen_text(pen, STYLE_MOVED, ">");
    else
        pen_text(pen, STYLE_ADDED, "*");
    if (view->shown & SHOW_ENCODINGS) {
        Encoding encoding = kernel_encoding(kernel, row_index(view, FORM_SASS, row));
        pen_printf(pen, STYLE_DIM, "%016" PRIx64 "%016" PRIx64, encoding.high, encoding.low);
    }
    pen_text(pen, STYLE_TEXT, " ");
    paint_sass_columns(view, pen, row);
}

static void paint_row(Painter *painter, Form form, Rect body, int row)
{
    const View *view = painter->view;
    const Scroll *scroll = &view->panes[form].scroll;
    Style ground = ground_of_row(painter, form, row), tint = style_of_row(view, form, row);
    Pen pen = pen_begin(body, row - scroll->top, STYLE_TEXT);
    const char *bar = ground != STYLE_TEXT ? "▌" : " ";
    pen_text(&pen, tint == STYLE_DIM ? STYLE_STRONG : tint, bar);
    body.x++;
    body.width--;
    pen = pen_begin(body, row - scroll->top, ground);

    g_autoptr(GString) buffer = g_string_new("");
    const char *text = row_text(view, form, row, buffer);
    g_autofree uint8_t *styles = NULL;
    paint_heat(view, &pen, form, row);
    if (form == FORM_SOURCE) {
        paint_source_gutters(view, &pen, row, tint);
        styles = syntax_of_source(view->path, text, &painter->in_comment);
    } else {
        FormLine line = row_line(view, form, row);
        unsigned last =
            form == FORM_PTX ? view->kernel->module->ptx->lines->len : (unsigned)scroll->count;
        if (form == FORM_SASS)
            paint_sass_gutters(painter, &pen, row, tint);
        else
            pen_printf(&pen, tint, "%*u ", MAX(digits(last), 3), line.number);
        styles = syntax_of_assembly(text, line.continues);
    }
    paint_row_notes(view, &pen, form, row, text);
    style_traced(view, form, row, text, styles);
    g_autofree bool *found = search_marks(text, painter->needle);
    pen_code(&pen, text, styles, found, STYLE_FOUND, scroll->left);
}

static char *why_empty(const Viewer *viewer, Form form)
{
    const View *view = viewer->view;
    const LiveState *state = live_state(viewer->live);
    if (form == FORM_SOURCE && view->text)
        return g_strdup("The file is empty.");
    if (form == FORM_SOURCE && is_artifact(view->path))
        return g_strdup("Built code shows its source where it has line information (-lineinfo).");
    if (form == FORM_SOURCE)
        return g_strdup_printf("This file cannot be read: %s", view->path);
    if (!view->listing && !state->is_building && state->latest &&
        state->latest->question.kind == ASK_UNIT)
        return g_strdup_printf("Several sources include this header; %s chooses one.",
                               keymap_hint(viewer->keymap, ACTION_UNIT));
    if (!view->listing)
        return g_strdup(state->is_building ? "Building…" : "The build failed.");
    if (!view->kernel)
        return form == FORM_SASS || !state->good ? g_strdup("") : advice_no_kernel(state->good);
    if (!kernel_has_code(view->kernel))
        return g_strdup(state->is_building ? "Building…" : "This kernel has not been built.");
    if (form != FORM_SASS)
        return g_strdup_printf("This code has no %s.", listing_form(view->listing, form)->name);
    if (state->is_building)
        return g_strdup("Building…");
    if (view->listing->is_cut_short)
        return g_strdup("The server cut the SASS short before this kernel.");
    const Diagnostic *cause = build_explain_no_sass(state->latest);
    return g_strdup(cause ? cause->message : "");
}

static const char *pane_name(const View *view, int pane)
{
    return listing_form(view->listing, view->held[pane])->name;
}

int pane_with_tab_at(const View *view, const Arrangement *arrangement, int x)
{
    for (int pane = 0; pane < PANE_COUNT; pane++)
        if (!arrangement->hidden[pane] && (x -= (int)strlen(pane_name(view, pane)) + 2) < 0)
            return pane;
    return PANE_COUNT;
}

static void paint_title(const Painter *painter, Form form, Rect rect, const Arrangement *tabs)
{
    const View *view = painter->view;
    const Pane *pane = &view->panes[form];
    Pen pen = pen_begin(rect, 0, STYLE_TITLE);
    for (int each = 0; each < PANE_COUNT; each++) {
        bool has_focus = view->held[each] == view->focus && painter->has_focus;
        if (view->held[each] == form || (tabs && !tabs->hidden[each]))
            pen_printf(&pen, has_focus ? STYLE_TITLE_FOCUSED : STYLE_TITLE, " %s ",
                       pane_name(view, each));
    }

    int above = pane_linked_above(pane), below = pane_linked_below(pane);
    g_autoptr(GString) beyond = g_string_new("");
    if (above)
        g_string_append_printf(beyond, " ↑%d", above);
    if (below)
        g_string_append_printf(beyond, " ↓%d", below);
    Pen right = pen_split_right(&pen, beyond->len ? text_columns(beyond->str) + 1 : 0);
    pen_text(&right, STYLE_STRONG, beyond->str);

    g_autofree char *only =
        form == FORM_SASS && view->shown & SHOW_ONE_KIND ? mix_kind_name(view->kind) : NULL;
    if (only)
        pen_printf(&pen, STYLE_WARNING, " only %s", only);
    if (form != FORM_SOURCE || !view->path)
        return;
    const char *note = view->listing && view->file == NO_FILE ? " (as saved, not built)" : "";
    const char *path = path_for_display(view->path);
    bool fits = text_columns(path) + (int)strlen(note) < pen.end - pen.x;
    pen_printf(&pen, STYLE_TITLE, " %s", fits && *path != '/' ? path : path_name(path));
    pen_text(&pen, STYLE_WARNING, note);
}

void paint_panes(const Viewer *viewer, const Layout *layout, const Arrangement *arrangement,
                 bool has_focus)
{
    const View *view = viewer->view;
    unsigned top_line = (unsigned)view->panes[FORM_SOURCE].scroll.top + 1;
    Painter painter = {.view = view,
                       .needle = viewer->needle,
                       .has_focus = has_focus,
                       .changes = rows_change_marks(view),
                       .in_comment = syntax_starts_in_comment(view->text, top_line)};
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        Form form = view->held[pane];
        Rect body = layout->panes[pane];
        if (!body.width)
            continue;
        Rect edge = {.x = body.x - 1, .y = body.y, .width = 1, .height = body.height};
        for (int row = 0; body.x > 0 && row < body.height; row++) {
            Pen border = pen_begin(edge, row, row ? STYLE_TEXT : STYLE_TITLE);
            pen_text(&border, STYLE_BORDER, "│");
        }
        paint_title(&painter, form, rect_take_rows(&body, 1),
                    layout->has_tabs ? arrangement : NULL);
        if (form == view->focus && has_focus && viewer->layers->len == 1)
            terminal_mark_urgent(body);
        const Scroll *scroll = &view->panes[form].scroll;
        for (int row = scroll->top; row < MIN(scroll->count, scroll->top + body.height); row++)
            paint_row(&painter, form, body, row);
        if (!scroll->count) {
            g_autofree char *reason = why_empty(viewer, form);
            draw_paragraph(body, STYLE_DIM, reason);
        }
    }
}
