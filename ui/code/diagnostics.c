#include "ui/code/diagnostics.h"

#include "base/path.h"
#include "base/words.h"
#include "ui/model/navigate.h"
#include "ui/viewer/clipboard.h"
#include "ui/viewer/editor.h"
#include "ui/widget/pager.h"

static const Diagnostic *selected(const Viewer *viewer)
{
    return live_state(viewer->live)->latest->diagnostics->pdata[viewer->diagnostics->scroll.cursor];
}

void diagnostic_list_take_build(Panel *list, const Build *build)
{
    unsigned first = 0;
    bool failed = !build->listing && build->question.kind != ASK_UNIT;
    if (failed)
        g_ptr_array_find(build->diagnostics, build_first_error(build), &first);
    list->scroll = (Scroll){.count = (int)build->diagnostics->len, .cursor = (int)first};
    list->is_open = failed || (list->is_wanted && build->diagnostics->len);
    list->has_focus = failed;
}

void diagnostic_list_toggle(Viewer *viewer)
{
    Panel *list = viewer->diagnostics;
    if (!list->scroll.count)
        viewer_say(viewer, "no errors or warnings");
    list->is_wanted = list->scroll.count && !list->has_focus;
    list->is_open = list->has_focus = list->is_wanted;
}

void diagnostic_list_paint(const Layer *layer, Rect rect)
{
    static const Style styles[] = {[SEVERITY_NOTE] = STYLE_DIM,
                                   [SEVERITY_WARNING] = STYLE_WARNING,
                                   [SEVERITY_ERROR] = STYLE_BAD};
    const Viewer *viewer = layer->viewer;
    Panel *list = viewer->diagnostics;
    const Scroll *scroll = &list->scroll;
    Pen title = panel_begin(list, &rect, "Diagnostics");
    pen_printf(&title, STYLE_TITLE, "%d/%d  ", scroll->cursor + 1, scroll->count);
    if (list->has_focus)
        hints_paint(&title, layer, diagnostic_list_handlers);
    for (int row = scroll->top; row < scroll_end(scroll); row++) {
        const Diagnostic *diagnostic = live_state(viewer->live)->latest->diagnostics->pdata[row];
        bool is_cursor = row == scroll->cursor;
        Pen pen = pen_begin(rect, row - scroll->top,
                            is_cursor && list->has_focus ? STYLE_CURSOR : STYLE_TEXT);
        pen_text(&pen, STYLE_STRONG, is_cursor ? "▌" : " ");
        if (diagnostic->path)
            pen_printf(&pen, STYLE_STRONG, "%s:%u: ", path_name(diagnostic->path),
                       diagnostic->line);
        pen_printf(&pen, styles[diagnostic->severity], "%s: ", severity_name(diagnostic->severity));
        g_autofree char *message = g_strdelimit(g_strdup(diagnostic->message), "\n", ' ');
        pen_code(&pen, message, NULL, NULL, STYLE_TEXT, scroll->left);
    }
}

static void show_in_full(Viewer *viewer)
{
    g_autofree char *text = diagnostic_format(selected(viewer));
    g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
    GPtrArray *lines = words_new();
    for (char **part = parts; *part; part++)
        words_add_printf(lines, " %s", *part);
    pager_open(viewer, "Diagnostic", lines, text);
}

/* Its line counts in the text that was compiled, which after a failure is not the listing's. */
static void follow(Viewer *viewer)
{
    const Diagnostic *diagnostic = selected(viewer);
    if (!diagnostic->text) {
        show_in_full(viewer);
        return;
    }
    jumps_remember(viewer->view);
    viewer->view->anchor = NO_ROW;
    view_set_text(viewer->view, diagnostic->path, diagnostic->text);
    view_go_to_row(viewer->view, FORM_SOURCE, (int)diagnostic->line - 1);
    viewer->diagnostics->has_focus = false;
}

static bool has_file(const Layer *layer)
{
    return selected(layer->viewer)->path;
}

static void edit(Viewer *viewer)
{
    const Diagnostic *diagnostic = selected(viewer);
    editor_open(viewer, diagnostic->path, diagnostic->text, diagnostic->line);
}

static void yank(Viewer *viewer)
{
    g_autofree char *text = diagnostic_format(selected(viewer));
    clipboard_copy(viewer, text);
}

const Handler diagnostic_list_handlers[] = {
    {ACTION_FOLLOW, follow, .hint = "go there"},
    {ACTION_EDIT, edit, .is_enabled = has_file},
    {ACTION_EDIT, .hint = "edit"},
    {ACTION_ZOOM, show_in_full, .hint = "in full"},
    {ACTION_CANCEL, .hint = "close"},
    {ACTION_YANK, yank},
    {0},
};
