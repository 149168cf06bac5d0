#include "ui/code/problems.h"

#include "base/path.h"
#include "base/words.h"
#include "ui/model/jumps.h"
#include "ui/model/navigate.h"
#include "ui/viewer/clipboard.h"
#include "ui/viewer/editor.h"
#include "ui/widget/bars.h"
#include "ui/widget/pager.h"
#include "ui/widget/panel.h"

enum { ROW_LIMIT = 8 };

static const Diagnostic *diagnostic_at(const Viewer *viewer, int row)
{
    return live_state(viewer->live)->latest->diagnostics->pdata[row];
}

void problems_take_build(Problems *problems, const Build *build)
{
    unsigned first = 0;
    bool failed = !build->listing;
    if (failed)
        g_ptr_array_find(build->diagnostics, build_first_error(build), &first);
    problems->scroll = (Scroll){.count = (int)build->diagnostics->len, .cursor = (int)first};
    problems->is_open = failed || (problems->is_wanted && build->diagnostics->len);
    problems->has_focus = failed;
}

void problems_toggle(Problems *problems, Viewer *viewer)
{
    if (!problems->scroll.count)
        viewer_say(viewer, "no errors or warnings");
    problems->is_wanted = problems->scroll.count && !problems->has_focus;
    problems->is_open = problems->has_focus = problems->is_wanted;
}

void problems_close(Problems *problems)
{
    problems->is_open = problems->has_focus = problems->is_wanted = false;
}

int problems_rows(const Problems *problems)
{
    return problems->is_open ? MIN(problems->scroll.count, ROW_LIMIT) + 1 : 0;
}

void problems_paint(Problems *problems, const Viewer *viewer, Rect rect)
{
    static const Style styles[] = {[SEVERITY_NOTE] = STYLE_DIM,
                                   [SEVERITY_WARNING] = STYLE_WARNING,
                                   [SEVERITY_ERROR] = STYLE_BAD};
    Scroll *scroll = &problems->scroll;
    Pen title = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TITLE);
    pen_text(&title, problems->has_focus ? STYLE_TITLE_FOCUSED : STYLE_TITLE, " Diagnostics ");
    pen_printf(&title, STYLE_TITLE, " %d/%d  ", scroll->cursor + 1, scroll->count);
    if (problems->has_focus)
        paint_hints(&title, viewer->keymap,
                    (Hint[]){{ACTION_FOLLOW, "go there"},
                             {ACTION_EDIT, "edit"},
                             {ACTION_ZOOM, "in full"},
                             {ACTION_CANCEL, "close"},
                             {0}});
    scroll->height = rect.height;
    scroll_to(scroll, scroll->cursor);
    for (int row = scroll->top; row < MIN(scroll->count, scroll->top + rect.height); row++) {
        const Diagnostic *diagnostic = diagnostic_at(viewer, row);
        bool is_cursor = row == scroll->cursor;
        Pen pen = pen_begin(rect, row - scroll->top,
                            is_cursor && problems->has_focus ? STYLE_CURSOR : STYLE_TEXT);
        pen_text(&pen, STYLE_STRONG, is_cursor ? "▌" : " ");
        if (diagnostic->path)
            pen_printf(&pen, STYLE_STRONG, "%s:%u: ", path_name(diagnostic->path),
                       diagnostic->line);
        pen_printf(&pen, styles[diagnostic->severity], "%s: ", severity_name(diagnostic->severity));
        g_autofree char *message = g_strdelimit(g_strdup(diagnostic->message), "\n", ' ');
        pen_code(&pen, message, NULL, NULL, STYLE_TEXT, scroll->left);
    }
}

static void show_in_full(Viewer *viewer, const Diagnostic *diagnostic)
{
    g_autofree char *text = diagnostic_format(diagnostic);
    g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
    GPtrArray *lines = words_new();
    for (char **part = parts; *part; part++)
        words_add_printf(lines, " %s", *part);
    pager_open(viewer, "Diagnostic", lines, text);
}

/* Its line counts in the text that was compiled, which after a failure is not the listing's. */
static void go_there(Problems *problems, Viewer *viewer, const Diagnostic *diagnostic)
{
    if (!diagnostic->text) {
        show_in_full(viewer, diagnostic);
        return;
    }
    jumps_remember(viewer->view);
    viewer->view->anchor = NO_ROW;
    view_set_text(viewer->view, diagnostic->path, diagnostic->text);
    view_go_to_row(viewer->view, FORM_SOURCE, (int)diagnostic->line - 1);
    problems->has_focus = false;
}

bool problems_handle(Problems *problems, Viewer *viewer, Rect rect, const Event *event)
{
    Scroll *scroll = &problems->scroll;
    Action action = panel_take_mouse(scroll, rect, event);
    const Diagnostic *diagnostic = diagnostic_at(viewer, scroll->cursor);
    g_autofree char *text = diagnostic_format(diagnostic);
    if (action == ACTION_FOLLOW)
        go_there(problems, viewer, diagnostic);
    else if (action == ACTION_ZOOM)
        show_in_full(viewer, diagnostic);
    else if (action == ACTION_EDIT && diagnostic->path)
        editor_open(viewer, diagnostic->path, diagnostic->text, diagnostic->line);
    else if (action == ACTION_YANK)
        clipboard_copy(viewer, text);
    else if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE)
        problems->has_focus = false;
    else if (action == ACTION_CANCEL)
        problems_close(problems);
    else
        return event->kind != EVENT_KEY || scroll_act(scroll, action, event->count);
    return true;
}
