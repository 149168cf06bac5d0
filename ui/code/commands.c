#include "ui/code/commands.h"

#include "base/words.h"
#include "ui/code/inspect.h"
#include "ui/code/summary.h"
#include "ui/code/tracing.h"
#include "ui/diff/choose.h"
#include "ui/log/screen.h"
#include "ui/model/jumps.h"
#include "ui/model/links.h"
#include "ui/model/navigate.h"
#include "ui/model/rows.h"
#include "ui/run/commands.h"
#include "ui/run/console.h"
#include "ui/run/hotspots.h"
#include "ui/setup/choosers.h"
#include "ui/setup/setup.h"
#include "ui/viewer/clipboard.h"
#include "ui/viewer/editor.h"
#include "ui/widget/prompt.h"

static void on_go_to(Layer *layer, const char *text)
{
    g_autofree char *place = g_strstrip(g_strdup(text));
    if (g_str_equal(place, "q"))
        viewer_close(layer);
    else if (*place)
        viewer_explain(layer->viewer, view_go_to(layer->viewer->view, place));
}

static void on_search(Layer *layer, const char *needle)
{
    Viewer *viewer = layer->viewer;
    if (*needle)
        set_string(&viewer->needle, needle);
    viewer_explain(viewer, view_search(viewer->view, viewer->needle, 1));
}

bool run_build_command(Layer *layer, Action action)
{
    static const LayerType type = {.offers_build = true};
    const Handler *handler = handler_find(&(Layer){&type, layer->viewer}, action);
    if (handler)
        handler->run(layer->viewer);
    return handler;
}

static bool toggle(Viewer *viewer, Action action)
{
    static const struct {
        Action action;
        Shown bit;
        const char *name;
    } toggles[] = {
        {ACTION_DIRECTIVES, SHOW_DIRECTIVES, "directives"},
        {ACTION_LOCATIONS, SHOW_LOCATIONS, ".loc lines"},
        {ACTION_DEBUG_SECTIONS, SHOW_DEBUG_SECTIONS, "debug sections"},
        {ACTION_PADDING, SHOW_PADDING, "padding"},
        {ACTION_MANGLED, SHOW_MANGLED, "mangled names"},
        {ACTION_HEX_FLOATS, SHOW_HEX_FLOATS, "hexadecimal floats"},
        {ACTION_ENCODINGS, SHOW_ENCODINGS, "encodings"},
        {ACTION_PRESSURE, SHOW_PRESSURE, "live registers"},
        {ACTION_CONTROL, SHOW_CONTROL, "control codes"},
        {ACTION_BRANCHES, SHOW_BRANCHES, "branch arrows"},
        {ACTION_EXPLAIN, SHOW_EXPLANATION, "explanations"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(toggles); i++) {
        if (toggles[i].action == action) {
            view_set_shown(viewer->view, viewer->view->shown ^ toggles[i].bit);
            viewer_say(viewer, "%s %s", toggles[i].name,
                       viewer->view->shown & toggles[i].bit ? "on" : "off");
            return true;
        }
    }
    return false;
}

/* Returns false for another action; else `refusal` says why it could not move, or is NULL. */
static bool jump(Viewer *viewer, Action action, const char **refusal)
{
    View *view = viewer->view;
    if (action == ACTION_SEARCH_NEXT || action == ACTION_SEARCH_PREVIOUS)
        *refusal = view_search(view, viewer->needle, action == ACTION_SEARCH_NEXT ? 1 : -1);
    else if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        *refusal = view_step_match(view, action == ACTION_NEXT_MATCH ? 1 : -1);
    else if (action == ACTION_NEXT_CHANGE || action == ACTION_PREVIOUS_CHANGE)
        *refusal = view_step_change(view, action == ACTION_NEXT_CHANGE ? 1 : -1);
    else if (action == ACTION_NEXT_KERNEL || action == ACTION_PREVIOUS_KERNEL)
        *refusal = view_step_kernel(view, action == ACTION_NEXT_KERNEL ? 1 : -1);
    else if (action == ACTION_CALLER)
        *refusal = view_to_caller(view);
    else if (action == ACTION_CALLEE)
        *refusal = view_to_callee(view);
    else if (action == ACTION_FOLLOW)
        *refusal = view_follow(view);
    else if (action == ACTION_BACK)
        *refusal = jumps_go_back(view) ? NULL : "there is no jump to go back from";
    else
        return false;
    return true;
}

static bool move(Viewer *viewer, const Event *event)
{
    enum { REPEAT_LIMIT = 100 };
    View *view = viewer->view;
    bool is_to_an_end = event->action == ACTION_FIRST || event->action == ACTION_LAST;
    if (is_to_an_end)
        jumps_remember(view);
    if (is_to_an_end && event->count && view->focus == FORM_PTX) {
        view_go_to_row(view, FORM_PTX, row_of_index(view, FORM_PTX, (uint32_t)event->count));
        return true;
    }
    int cursor = view_scroll(view)->cursor;
    if (scroll_act(view_scroll(view), event->action, event->count)) {
        if (view_scroll(view)->cursor != cursor)
            view_sync(view);
        return true;
    }
    const char *refusal = NULL;
    for (int i = 0; !refusal && i < CLAMP(event->count, 1, REPEAT_LIMIT); i++)
        if (!jump(viewer, event->action, &refusal))
            return false;
    viewer_explain(viewer, refusal);
    return true;
}

static void yank(Viewer *viewer, bool whole_pane)
{
    g_autoptr(GString) text = view_copy(viewer->view, whole_pane);
    clipboard_copy(viewer, text->str);
    view_focus(viewer->view, viewer->view->focus);
}

bool run_command(Layer *layer, const Event *event)
{
    Viewer *viewer = layer->viewer;
    View *view = viewer->view;
    switch (event->action) {
    case ACTION_GO_TO:
        prompt_open(layer, ":", "", on_go_to);
        return true;
    case ACTION_SEARCH:
        prompt_open(layer, "/", "", on_search);
        return true;
    case ACTION_KERNELS:
        choose_kernel(viewer);
        return true;
    case ACTION_SOURCES:
        choose_source(viewer);
        return true;
    case ACTION_OPEN:
        choose_file(viewer);
        return true;
    case ACTION_EDIT:
        if (view->path)
            editor_open(viewer, view->path, view->text,
                        (unsigned)view->panes[FORM_SOURCE].scroll.cursor + 1);
        return true;
    case ACTION_SELECT:
        view->anchor = view->anchor == NO_ROW ? view_scroll(view)->cursor : NO_ROW;
        view_sync_in_place(view);
        return true;
    case ACTION_YANK:
    case ACTION_YANK_ALL:
        yank(viewer, event->action == ACTION_YANK_ALL);
        return true;
    case ACTION_CANCEL:
        viewer->console->is_open &= viewer->console->is_busy;
        g_clear_pointer(&viewer->needle, g_free);
        if (view->insight)
            g_clear_pointer(&view->insight->traced.name, g_free);
        if (view->shown & SHOW_ONE_KIND)
            view_set_shown(view, view->shown & ~SHOW_ONE_KIND);
        view_return_to_built_source(view);
        view_focus(view, view->focus);
        return true;
    default:
        return move(viewer, event) || toggle(viewer, event->action) ||
               run_build_command(layer, event->action) ||
               run_inspect_command(layer, event->action) ||
               run_tracing_command(viewer, event->action) ||
               run_trial_command(layer, event->action) ||
               run_hotspot_command(viewer, event->action);
    }
}
