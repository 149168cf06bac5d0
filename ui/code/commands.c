#include "ui/code/commands.h"

#include "base/path.h"
#include "ui/model/links.h"
#include "ui/model/navigate.h"
#include "ui/model/rows.h"
#include "ui/run/console.h"
#include "ui/setup/choosers.h"
#include "ui/setup/kernels.h"
#include "ui/viewer/clipboard.h"
#include "ui/viewer/editor.h"

static void toggle(Viewer *viewer, int bit)
{
    static const struct {
        Shown bit;
        const char *name;
    } names[] = {
        {SHOW_DIRECTIVES, "directives"},         {SHOW_LOCATIONS, ".loc lines"},
        {SHOW_DEBUG_SECTIONS, "debug sections"}, {SHOW_PADDING, "padding"},
        {SHOW_MANGLED, "mangled names"},         {SHOW_HEX_FLOATS, "hexadecimal floats"},
        {SHOW_ENCODINGS, "encodings"},           {SHOW_PRESSURE, "live registers"},
        {SHOW_CONTROL, "control codes"},         {SHOW_BRANCHES, "branch arrows"},
        {SHOW_EXPLANATION, "explanations"},
    };
    View *view = viewer->view;
    view_set_shown(view, view->shown ^ (Shown)bit);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].bit == (Shown)bit)
            viewer_say(viewer, "%s %s", names[i].name, view->shown & names[i].bit ? "on" : "off");
}

void search_pane(Layer *layer, int direction)
{
    Viewer *viewer = layer->viewer;
    const char *refusal = NULL;
    for (int i = 0; !refusal && i < CLAMP(viewer->count, 1, REPEAT_LIMIT); i++)
        refusal = view_search(viewer->view, viewer->needle, direction);
    viewer_explain(viewer, refusal);
}

static const char *to_callee_or_caller(View *view, int direction)
{
    return direction > 0 ? view_to_callee(view) : view_to_caller(view);
}

static const char *follow_or_go_back(View *view, int direction)
{
    if (direction > 0)
        return view_follow(view);
    return jumps_go_back(view) ? NULL : "there is no jump to go back from";
}

/* The PTX pane hides lines, so a count there is a line's number and not its row. */
static void go_to_end(Viewer *viewer, int action)
{
    View *view = viewer->view;
    jumps_remember(view);
    if (viewer->count && view->focus == FORM_PTX)
        view_go_to_row(view, FORM_PTX, row_of_index(view, FORM_PTX, (uint32_t)viewer->count));
    else
        viewer_scroll(viewer, action);
}

const Handler end_handlers[] = {
    {ACTION_FIRST, .run_with = go_to_end, .argument = ACTION_FIRST},
    {ACTION_LAST, .run_with = go_to_end, .argument = ACTION_LAST},
    {0},
};

static void edit(Viewer *viewer)
{
    const View *view = viewer->view;
    if (view->path)
        editor_open(viewer, view->path, view->text,
                    (unsigned)view->panes[FORM_SOURCE].scroll.cursor + 1);
}

static void toggle_selection(Viewer *viewer)
{
    View *view = viewer->view;
    view->anchor = view->anchor == NO_ROW ? view_scroll(view)->cursor : NO_ROW;
    view_sync_in_place(view);
}

/* Like "// gemm<16>, gemm.cu:22". */
static char *describe_place(const View *view)
{
    int line = view->panes[FORM_SOURCE].scroll.cursor, last;
    if (view->focus == FORM_SOURCE)
        view_selection(view, &line, &last);
    GString *text = g_string_new("//");
    bool has_line = view->path && (view->focus == FORM_SOURCE || view->frame);
    if (view->kernel && (view->focus != FORM_SOURCE || view->panes[FORM_SASS].linked->len))
        g_string_append_printf(text, " %s%s", view->kernel->label, has_line ? "," : "");
    if (has_line)
        g_string_append_printf(text, " %s:%d", path_for_display(view->path), line + 1);
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

static void yank(Viewer *viewer, int whole_pane)
{
    g_autoptr(GString) text = view_copy(viewer->view, whole_pane);
    if (!whole_pane) {
        g_autofree char *place = describe_place(viewer->view);
        g_string_prepend(text, place);
    }
    clipboard_copy(viewer, text->str);
    view_focus(viewer->view, viewer->view->focus);
}

static void cancel(Viewer *viewer)
{
    View *view = viewer->view;
    if (!viewer->console->task)
        panel_close(&viewer->console->panel);
    g_clear_pointer(&viewer->needle, g_free);
    view->held_depth = 0;
    if (view->insight)
        g_clear_pointer(&view->insight->traced.name, g_free);
    if (view->shown & SHOW_ONE_KIND)
        view_set_shown(view, view->shown & ~SHOW_ONE_KIND);
    view_return_to_built_source(view);
    view_focus(view, view->focus);
}

static void mark_kernel_in_view(Viewer *viewer)
{
    mark_kernel(viewer, live_state(viewer->live)->good, viewer->view->kernel, false);
}

const Handler view_handlers[] = {
    {ACTION_NEXT_MATCH, .move = view_step_match, .argument = 1},
    {ACTION_PREVIOUS_MATCH, .move = view_step_match, .argument = -1},
    {ACTION_NEXT_CHANGE, .move = view_step_change, .argument = 1},
    {ACTION_PREVIOUS_CHANGE, .move = view_step_change, .argument = -1},
    {ACTION_NEXT_KERNEL, .move = view_step_kernel, .argument = 1},
    {ACTION_PREVIOUS_KERNEL, .move = view_step_kernel, .argument = -1},
    {ACTION_CALLEE, .move = to_callee_or_caller, .argument = 1},
    {ACTION_CALLER, .move = to_callee_or_caller, .argument = -1},
    {ACTION_FOLLOW, .move = follow_or_go_back, .argument = 1},
    {ACTION_BACK, .move = follow_or_go_back, .argument = -1},
    {ACTION_DIRECTIVES, .run_with = toggle, .argument = SHOW_DIRECTIVES},
    {ACTION_LOCATIONS, .run_with = toggle, .argument = SHOW_LOCATIONS},
    {ACTION_DEBUG_SECTIONS, .run_with = toggle, .argument = SHOW_DEBUG_SECTIONS},
    {ACTION_PADDING, .run_with = toggle, .argument = SHOW_PADDING},
    {ACTION_MANGLED, .run_with = toggle, .argument = SHOW_MANGLED},
    {ACTION_HEX_FLOATS, .run_with = toggle, .argument = SHOW_HEX_FLOATS},
    {ACTION_ENCODINGS, .run_with = toggle, .argument = SHOW_ENCODINGS},
    {ACTION_PRESSURE, .run_with = toggle, .argument = SHOW_PRESSURE},
    {ACTION_CONTROL, .run_with = toggle, .argument = SHOW_CONTROL},
    {ACTION_BRANCHES, .run_with = toggle, .argument = SHOW_BRANCHES},
    {ACTION_EXPLAIN, .run_with = toggle, .argument = SHOW_EXPLANATION},
    {ACTION_MARK, mark_kernel_in_view},
    {ACTION_KERNELS, choose_kernel},
    {ACTION_SOURCES, choose_source},
    {ACTION_OPEN, choose_file},
    {ACTION_EDIT, edit},
    {ACTION_SELECT, toggle_selection},
    {ACTION_YANK, .run_with = yank, .argument = false},
    {ACTION_YANK_ALL, .run_with = yank, .argument = true},
    {ACTION_CANCEL, cancel},
    {0},
};
