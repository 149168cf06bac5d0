#include "ui/code/screen.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/names/pattern.h"
#include "toolchain/filetype.h"
#include "ui/code/arrival.h"
#include "ui/code/columns.h"
#include "ui/code/commands.h"
#include "ui/code/diagnostics.h"
#include "ui/code/estimates.h"
#include "ui/code/hints.h"
#include "ui/code/inspect.h"
#include "ui/code/needs.h"
#include "ui/code/panes.h"
#include "ui/code/summary.h"
#include "ui/code/tracing.h"
#include "ui/model/links.h"
#include "ui/model/navigate.h"
#include "ui/run/commands.h"
#include "ui/run/console.h"
#include "ui/run/hotspots.h"
#include "ui/setup/choosers.h"
#include "ui/setup/kernels.h"
#include "ui/widget/bars.h"
#include "ui/widget/guide.h"

#include <string.h>

enum { MOST_DIAGNOSTIC_ROWS = 8, LEAST_CONSOLE_ROWS = 3, MOST_CONSOLE_ROWS = 10, RESIZE_STEP = 4 };

typedef struct {
    Layer layer;
    Arrangement arrangement;
    struct {
        unsigned version, shown;
        Form held[PANE_COUNT];
    } measured; /* what the panes' needs are for */
    Arrival arrival;
    bool has_been_built;
} CodeScreen;

/* The diagnostics hide the console. */
static Panel *panel_in_view(const Viewer *viewer)
{
    return viewer->diagnostics->is_open ? viewer->diagnostics : &viewer->console->panel;
}

static bool panel_has_focus(const Layer *layer)
{
    return panel_in_view(layer->viewer)->has_focus;
}

static bool pane_has_focus(const Layer *layer)
{
    return !panel_has_focus(layer);
}

static bool diagnostics_have_focus(const Layer *layer)
{
    return layer->viewer->diagnostics->has_focus;
}

static bool console_has_focus(const Layer *layer)
{
    return layer->viewer->console->panel.has_focus;
}

static void measure_panes(CodeScreen *code, const View *view)
{
    code->measured.version = view->kernel_version;
    code->measured.shown = view->shown;
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        int need = pane_need(view, view->held[pane]);
        code->measured.held[pane] = view->held[pane];
        /* A pane whose code is still being built keeps its width. */
        if (need || view->held[pane] == FORM_SOURCE)
            code->arrangement.needs[pane] = need;
    }
}

static Layout arrange(CodeScreen *code, Rect screen)
{
    const Viewer *viewer = code->layer.viewer;
    View *view = viewer->view;
    Arrangement *arrangement = &code->arrangement;
    int pane = arrangement->focus = view_pane_of(view, view->focus);
    arrangement->hidden[pane] = false;
    if (pane)
        arrangement->companion = pane;
    arrangement->has_explanation = view->shown & SHOW_EXPLANATION;
    viewer->console->panel.has_focus &= !viewer->diagnostics->is_open;
    const Panel *panel = panel_in_view(viewer);
    int rows = panel == viewer->diagnostics
                   ? MIN(panel->scroll.count, MOST_DIAGNOSTIC_ROWS)
                   : CLAMP(panel->scroll.count, LEAST_CONSOLE_ROWS, MOST_CONSOLE_ROWS);
    arrangement->panel_rows = panel->is_open ? rows + 1 : 0;
    if (code->measured.version != view->kernel_version || code->measured.shown != view->shown ||
        memcmp(code->measured.held, view->held, sizeof view->held) != 0)
        measure_panes(code, view);
    Layout layout = layout_compute(screen, arrangement);
    view_set_height(view, layout.panes[pane].height - 1);
    return layout;
}

static void start_work(Layer *layer)
{
    Viewer *viewer = layer->viewer;
    ((CodeScreen *)layer)->arrival.has_been_placed |=
        viewer->view->panes[FORM_SOURCE].scroll.cursor > 0;
    /* In a large library, a kernel is disassembled when it comes into view. */
    const Build *build = live_state(viewer->live)->good;
    const Kernel *kernel = viewer->view->kernel;
    if (viewer->layers->len == 1 && build && build->is_partial && kernel && !kernel->length &&
        g_strcmp0(viewer->request->kernel, kernel->key) != 0) {
        set_string(&viewer->request->kernel, kernel->key);
        set_string(&viewer->wanted_kernel, kernel->key);
        viewer_rebuild(viewer);
    }
    inspect_count_live_registers(viewer);
    heating_is_done(viewer, NULL);
    estimates_start(viewer);
}

static void paint(Layer *layer, Rect screen)
{
    CodeScreen *code = (CodeScreen *)layer;
    const Viewer *viewer = layer->viewer;
    Layout layout = arrange(code, screen);
    paint_header(viewer, layout.header);
    paint_panes(viewer, &layout, &code->arrangement, pane_has_focus(layer));
    if (viewer->diagnostics->is_open)
        diagnostic_list_paint(layer, layout.panel);
    else if (viewer->console->panel.is_open)
        console_paint(layer, layout.panel);
    if (layout.explanation.height)
        paint_explanation(viewer->view, layout.explanation);
    Pen status = status_begin(viewer, layout.status);
    paint_context(viewer->view, &status);
    paint_hints(viewer, &status);
}

static void leave_panel(Viewer *viewer)
{
    panel_in_view(viewer)->has_focus = false;
}

static void close_panel(Viewer *viewer)
{
    panel_close(panel_in_view(viewer));
}

/* A click does what Enter would there. */
static void use_mouse_in_panel(Viewer *viewer, Rect rect, const Event *event)
{
    Panel *panel = panel_in_view(viewer);
    if (event->kind == EVENT_WHEEL) {
        scroll_window(&panel->scroll, event->rows);
        return;
    }
    scroll_to(&panel->scroll, panel->scroll.top + MAX(event->y - rect.y - 1, 0));
    panel->has_focus = true;
    viewer_act(viewer, ACTION_FOLLOW);
}

static void use_mouse(CodeScreen *code, const Layout *layout, const Event *event)
{
    Viewer *viewer = code->layer.viewer;
    View *view = viewer->view;
    int pane = 0;
    while (pane < PANE_COUNT && !rect_contains(layout->panes[pane], event->x, event->y))
        pane++;
    if (pane == PANE_COUNT)
        return;
    Form form = view->held[pane];
    Scroll *scroll = &view->panes[form].scroll;
    int row = event->y - layout->panes[pane].y - 1;
    if (event->kind == EVENT_WHEEL) {
        scroll_window(scroll, event->rows);
        if (form == view->focus)
            view_sync(view);
        return;
    }
    leave_panel(viewer);
    int tab = layout->has_tabs ? pane_with_tab_at(view, &code->arrangement, event->x) : pane;
    if (row < 0)
        view_focus(view, tab == PANE_COUNT ? form : view->held[tab]);
    else if (event->kind == EVENT_DOUBLE_CLICK)
        viewer_explain(viewer, view_follow(view));
    else
        view_go_to_row(view, form, scroll->top + row);
}

static void step_focus(Viewer *viewer, int direction)
{
    const CodeScreen *code = viewer_top(viewer);
    View *view = viewer->view;
    int pane = view_pane_of(view, view->focus);
    do
        pane = (pane + PANE_COUNT + direction) % PANE_COUNT;
    while (code->arrangement.hidden[pane]);
    view_focus(view, view->held[pane]);
}

static void toggle_zoom(Viewer *viewer)
{
    CodeScreen *code = viewer_top(viewer);
    code->arrangement.is_zoomed = !code->arrangement.is_zoomed;
}

static void hide_pane(Viewer *viewer)
{
    CodeScreen *code = viewer_top(viewer);
    Form form = viewer->view->focus;
    step_focus(viewer, 1);
    code->arrangement.hidden[view_pane_of(viewer->view, form)] = viewer->view->focus != form;
    viewer_say(viewer, "%s shows all panes again", keymap_hint(viewer->keymap, ACTION_SHOW_PANES));
}

static void show_panes(Viewer *viewer)
{
    CodeScreen *code = viewer_top(viewer);
    code->arrangement = (Arrangement){.companion = code->arrangement.companion};
    measure_panes(code, viewer->view);
}

static void resize_pane(Viewer *viewer, int columns)
{
    CodeScreen *code = viewer_top(viewer);
    int pane = view_pane_of(viewer->view, viewer->view->focus);
    int before = arrange(code, terminal_screen()).panes[pane].width;
    int *extra = &code->arrangement.extras[pane];
    int kept = *extra;
    *extra += columns * CLAMP(viewer->count, 1, REPEAT_LIMIT);
    /* What could not be given is not owed. */
    *extra = kept + arrange(code, terminal_screen()).panes[pane].width - before;
}

static const Handler layout_handlers[] = {
    {ACTION_CANCEL, close_panel, .is_enabled = panel_has_focus},
    {ACTION_CLOSE, close_panel, .is_enabled = console_has_focus},
    {ACTION_NEXT_PANE, leave_panel, .is_enabled = panel_has_focus},
    {ACTION_PREVIOUS_PANE, leave_panel, .is_enabled = panel_has_focus},
    {ACTION_NEXT_PANE, .run_with = step_focus, .argument = 1},
    {ACTION_PREVIOUS_PANE, .run_with = step_focus, .argument = -1},
    {ACTION_ZOOM, toggle_zoom},
    {ACTION_WIDEN, .run_with = resize_pane, .argument = RESIZE_STEP},
    {ACTION_NARROW, .run_with = resize_pane, .argument = -RESIZE_STEP},
    {ACTION_HIDE_PANE, hide_pane},
    {ACTION_SHOW_PANES, show_panes},
    {ACTION_FORM, choose_form},
    {ACTION_DIAGNOSTICS, diagnostic_list_toggle},
    {0},
};

static bool has_kernel(const Layer *layer)
{
    return layer->viewer->view->kernel;
}

static bool has_sass(const Layer *layer)
{
    return has_kernel(layer) && layer->viewer->view->kernel->length;
}

static const HandlerTable tables[] = {
    {diagnostic_list_handlers, diagnostics_have_focus},
    {console_handlers, console_has_focus},
    {layout_handlers},
    {end_handlers, pane_has_focus},
    {view_handlers},
    {inspect_handlers, has_sass},
    {estimate_handlers, has_sass},
    {tracing_handlers, has_kernel},
    {run_handlers},
    {hotspot_handlers},
    {0},
};

static Scroll *scroll_with_focus(Layer *layer)
{
    Panel *panel = panel_in_view(layer->viewer);
    return panel->has_focus ? &panel->scroll : view_scroll(layer->viewer->view);
}

static void scrolled(Layer *layer)
{
    if (pane_has_focus(layer))
        view_sync(layer->viewer->view);
}

static bool handle(Layer *layer, const Event *event)
{
    CodeScreen *code = (CodeScreen *)layer;
    /* An earlier key may have changed the layout, with no painting since. */
    Layout layout = arrange(code, terminal_screen());
    if (event->kind == EVENT_KEY)
        return false;
    if (rect_contains(layout.panel, event->x, event->y))
        use_mouse_in_panel(layer->viewer, layout.panel, event);
    else
        use_mouse(code, &layout, event);
    return true;
}

static void previewed(Layer *layer)
{
    Viewer *viewer = layer->viewer;
    arrival_place_cursor(&((CodeScreen *)layer)->arrival, viewer);
    if (!viewer->wanted_kernel)
        return;
    FOR_EACH(const Kernel, kernel, viewer->view->listing->kernels) {
        if (kernel->length && match_kernel(viewer->wanted_kernel, kernel) == MATCH_WHOLE) {
            view_open_kernel(viewer->view, kernel);
            g_clear_pointer(&viewer->wanted_kernel, g_free);
            return;
        }
    }
}

static void built(Layer *layer)
{
    CodeScreen *code = (CodeScreen *)layer;
    Viewer *viewer = layer->viewer;
    const Build *build = live_state(viewer->live)->latest;
    /* With no toolkit there is nothing that a save could mend. */
    if (!code->has_been_built && build->is_hopeless) {
        viewer_give_up(viewer, build_first_error(build)->message);
        return;
    }
    code->has_been_built = true;
    diagnostic_list_take_build(viewer->diagnostics, build);
    arrange(code, terminal_screen());
    if (!build->listing)
        return;
    const Build *previous = live_state(viewer->live)->previous;
    bool is_first = !previous;
    bool sends_other_files =
        previous && build->recipe->front_end->is_remote &&
        !g_str_equal(build->recipe->notes->pdata[0], previous->recipe->notes->pdata[0]);
    if (is_first || sends_other_files)
        arrival_say_advice(viewer, build);
    arrival_place_cursor(&((CodeScreen *)layer)->arrival, viewer);
    if (build->listing->kernels->len && viewer->wanted_kernel)
        view_open_kernel(viewer->view,
                         pattern_first_kernel(build->listing, viewer->wanted_kernel, 0));
    if (is_first && (build->is_partial || build->listing->is_of_folder) &&
        !viewer->options->request->kernel)
        choose_kernel(viewer);
    g_clear_pointer(&viewer->wanted_kernel, g_free);
    if (is_first && viewer->run_options->report)
        run_start(viewer, RUN_PROFILE);
}

static void go_to(Layer *layer, const char *place)
{
    viewer_explain(layer->viewer, view_go_to(layer->viewer->view, place));
}

static CodeScreen *push(Viewer *viewer)
{
    static const LayerType type = {.start_work = start_work,
                                   .paint = paint,
                                   .handle = handle,
                                   .tables = tables,
                                   .scroll = scroll_with_focus,
                                   .scrolled = scrolled,
                                   .search = search_pane,
                                   .go_to = go_to,
                                   .previewed = previewed,
                                   .built = built,
                                   .guide = &code_guide,
                                   .is_opaque = true,
                                   .offers_build = true};
    CodeScreen *code = viewer_push(viewer, &type, sizeof *code);
    code->arrangement.companion = PANE_COUNT - 1;
    return code;
}

void code_screen_cover(Viewer *viewer)
{
    CodeScreen *code = push(viewer);
    code->has_been_built = code->arrival.has_shown_code = code->arrival.has_been_placed = true;
}

void code_screen_open(Viewer *viewer, unsigned line)
{
    CodeScreen *code = push(viewer);
    const char *path = viewer->request->file;
    code->arrival.built_line = is_artifact(path) ? line : 0;
    code->arrival.has_been_placed = line && !code->arrival.built_line;
    *viewer->diagnostics = (Panel){0};
    arrange(code, terminal_screen());

    g_autoptr(GBytes) content = is_artifact(path) ? NULL : file_read(path, SOURCE_SIZE_LIMIT, NULL);
    g_autoptr(Text) text = text_new(content);
    view_set_text(viewer->view, path, text);
    view_go_to_row(viewer->view, FORM_SOURCE, (int)line - 1);
}
