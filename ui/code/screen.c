#include "ui/code/screen.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/pattern.h"
#include "pipeline/advice.h"
#include "toolchain/filetype.h"
#include "ui/code/columns.h"
#include "ui/code/commands.h"
#include "ui/code/inspect.h"
#include "ui/code/panes.h"
#include "ui/code/problems.h"
#include "ui/code/summary.h"
#include "ui/model/links.h"
#include "ui/model/navigate.h"
#include "ui/run/commands.h"
#include "ui/run/console.h"
#include "ui/setup/choosers.h"
#include "ui/widget/bars.h"

typedef struct {
    Layer layer;
    Arrangement arrangement;
    Problems problems;
    bool has_been_built, has_shown_code;
    bool has_been_placed; /* by the user, or on a kernel */
} CodeScreen;

static Layout arrange(CodeScreen *code, Rect screen)
{
    View *view = code->layer.viewer->view;
    Arrangement *arrangement = &code->arrangement;
    arrangement->focus = view->focus;
    arrangement->hidden[view->focus] = false;
    if (view->focus != FORM_SOURCE)
        arrangement->companion = view->focus;
    arrangement->has_explanation = view->shown & SHOW_EXPLANATION;
    Console *console = code->layer.viewer->console;
    console->has_focus &= !code->problems.is_open;
    arrangement->panel_rows =
        code->problems.is_open ? problems_rows(&code->problems) : console_rows(console);
    Layout layout = layout_compute(screen, arrangement);
    view_set_height(view, layout.panes[view->focus].height - 1);
    return layout;
}

/* In a large library, a kernel is disassembled when it comes into view. */
static void fetch_kernel(Viewer *viewer)
{
    const Build *build = live_state(viewer->live)->good;
    const Kernel *kernel = viewer->view->kernel;
    if (build && build->is_partial && kernel && !kernel->length &&
        g_strcmp0(viewer->request->kernel, kernel->symbol) != 0) {
        set_string(&viewer->request->kernel, kernel->symbol);
        set_string(&viewer->wanted_kernel, kernel->symbol);
        viewer_rebuild(viewer);
    }
}

static void paint(Layer *layer, Rect screen)
{
    CodeScreen *code = (CodeScreen *)layer;
    if (layer->viewer->layers->len == 1)
        fetch_kernel(layer->viewer);
    Layout layout = arrange(code, screen);
    paint_header(layer->viewer, layout.header);
    paint_panes(layer->viewer, &layout, &code->arrangement,
                !code->problems.has_focus && !layer->viewer->console->has_focus);
    if (code->problems.is_open)
        problems_paint(&code->problems, layer->viewer, layout.panel);
    else if (layer->viewer->console->is_open)
        console_paint(layer->viewer, layout.panel);
    if (layout.explanation.height)
        paint_explanation(layer->viewer->view, layout.explanation);
    inspect_keep_measured(layer);
    Pen status = status_begin(layer->viewer, layout.status);
    paint_context(layer->viewer->view, &status);
}

static void use_mouse(CodeScreen *code, const Layout *layout, const Event *event)
{
    Viewer *viewer = code->layer.viewer;
    View *view = viewer->view;
    Form form = 0;
    while (form < FORM_COUNT && !rect_contains(layout->panes[form], event->x, event->y))
        form++;
    if (form == FORM_COUNT)
        return;
    Scroll *scroll = &view->panes[form].scroll;
    int row = event->y - layout->panes[form].y - 1;
    if (event->kind == EVENT_WHEEL) {
        scroll_window(scroll, event->rows);
        if (form == view->focus)
            view_sync(view);
        return;
    }
    code->problems.has_focus = viewer->console->has_focus = false;
    Form tab = layout->has_tabs ? pane_tab_at(&code->arrangement, event->x) : form;
    if (row < 0)
        view_focus(view, tab == FORM_COUNT ? form : tab);
    else if (event->kind == EVENT_DOUBLE_CLICK)
        viewer_explain(viewer, view_follow(view));
    else
        view_go_to_row(view, form, scroll->top + row);
}

static void step_focus(CodeScreen *code, int direction)
{
    View *view = code->layer.viewer->view;
    Form form = view->focus;
    do
        form = (Form)(((int)form + FORM_COUNT + direction) % FORM_COUNT);
    while (code->arrangement.hidden[form]);
    view_focus(view, form);
}

static bool rearrange(CodeScreen *code, Action action)
{
    Viewer *viewer = code->layer.viewer;
    Arrangement *arrangement = &code->arrangement;
    Form focus = viewer->view->focus;
    switch (action) {
    case ACTION_NEXT_PANE:
    case ACTION_PREVIOUS_PANE:
        step_focus(code, action == ACTION_NEXT_PANE ? 1 : -1);
        return true;
    case ACTION_ZOOM:
        arrangement->is_zoomed = !arrangement->is_zoomed;
        return true;
    case ACTION_HIDE_PANE:
        step_focus(code, 1);
        arrangement->hidden[focus] = viewer->view->focus != focus;
        viewer_say(viewer, "%s shows all panes again",
                   keymap_hint(viewer->keymap, ACTION_SHOW_PANES));
        return true;
    case ACTION_SHOW_PANES:
        *arrangement = (Arrangement){.companion = arrangement->companion};
        return true;
    case ACTION_DIAGNOSTICS:
        problems_toggle(&code->problems, viewer);
        return true;
    default:
        return false;
    }
}

static bool handle(Layer *layer, const Event *event)
{
    CodeScreen *code = (CodeScreen *)layer;
    const View *view = layer->viewer->view;
    Layout layout = arrange(code, terminal_screen());
    bool was_busy = layer->viewer->console->is_busy;
    bool is_for_panel = event->kind == EVENT_KEY
                            ? code->problems.has_focus || layer->viewer->console->has_focus
                            : rect_contains(layout.panel, event->x, event->y);
    bool is_handled =
        is_for_panel && (code->problems.is_open
                             ? problems_handle(&code->problems, layer->viewer, layout.panel, event)
                             : console_handle(layer->viewer, layout.panel, event));
    if (!is_handled && event->kind != EVENT_KEY)
        use_mouse(code, &layout, event);
    else if (!is_handled)
        is_handled = rearrange(code, event->action) || run_command(layer, event);
    /* The two share the place below the panes. */
    if (event->action == ACTION_OUTPUT || (!was_busy && layer->viewer->console->is_busy))
        problems_close(&code->problems);
    code->has_been_placed |= view->panes[FORM_SOURCE].scroll.cursor > 0;
    return is_handled;
}

static void place_cursor(CodeScreen *code)
{
    Viewer *viewer = code->layer.viewer;
    const Listing *listing = viewer->view->listing;
    const char *pattern = viewer->options->kernel;
    unsigned line = (unsigned)viewer->view->panes[FORM_SOURCE].scroll.cursor + 1;
    const Kernel *kernel = pattern_first_kernel(listing, pattern, code->has_been_placed ? line : 0);
    if (!kernel || code->has_shown_code)
        return;
    code->has_shown_code = true;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) matches = pattern_select(pattern, listing, &error);
    if (!matches)
        viewer_say(viewer, "%s", error->message);
    if (!code->has_been_placed) {
        view_open_kernel(viewer->view, kernel);
        if (viewer->view->file != (int)listing->main_file &&
            kernel_first_line_in(kernel, listing->main_file))
            view_open_file(viewer->view, listing->main_file);
    } else if (pattern) {
        view_set_kernel(viewer->view, kernel);
        view_sync(viewer->view);
    }
}

static void previewed(Layer *layer)
{
    place_cursor((CodeScreen *)layer);
}

static void say_advice(Viewer *viewer, const Build *build)
{
    g_autofree char *no_kernel = advice_no_kernel(build);
    if (build->recipe->server)
        viewer_explain(viewer, build->recipe->notes->pdata[0]);
    else if (build->templates->len)
        viewer_say(viewer, "%s is a template that nothing instantiates; %s does",
                   ((Template *)build->templates->pdata[0])->name,
                   keymap_hint(viewer->keymap, ACTION_INSTANTIATE));
    else if (build->recipe->entries->len > 1 && !viewer->request->entry)
        viewer_say(viewer, "the database has %u entries for this file; %s chooses",
                   build->recipe->entries->len, keymap_hint(viewer->keymap, ACTION_UNIT));
    else
        viewer_explain(viewer,
                       build->recipe->notes->len ? build->recipe->notes->pdata[0] : no_kernel);
}

static bool sends_other_files(const Build *build, const Build *previous)
{
    return build->recipe->server &&
           !g_str_equal(build->recipe->notes->pdata[0], previous->recipe->notes->pdata[0]);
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
    problems_take_build(&code->problems, build);
    arrange(code, terminal_screen());
    if (!build->listing)
        return;
    bool is_first = !live_state(viewer->live)->previous;
    if (is_first || sends_other_files(build, live_state(viewer->live)->previous))
        say_advice(viewer, build);
    place_cursor(code);
    if (build->listing->kernels->len && viewer->wanted_kernel)
        view_open_kernel(viewer->view,
                         pattern_first_kernel(build->listing, viewer->wanted_kernel, 0));
    if (is_first && build->is_partial && !viewer->options->kernel)
        choose_kernel(viewer);
    g_clear_pointer(&viewer->wanted_kernel, g_free);
    if (is_first && viewer->order->report)
        run_trial_command(layer, ACTION_PROFILE);
}

void code_screen_open(Viewer *viewer, unsigned line)
{
    static const LayerType type = {.paint = paint,
                                   .handle = handle,
                                   .previewed = previewed,
                                   .built = built,
                                   .is_opaque = true};
    CodeScreen *code = viewer_push(viewer, &type, sizeof *code);
    code->arrangement.companion = FORM_SASS;
    code->has_been_placed = line > 0;
    viewer->view->launch = viewer->options->launch;
    arrange(code, terminal_screen());

    const char *path = viewer->request->file;
    g_autoptr(GBytes) content = is_artifact(path) ? NULL : file_read(path, SOURCE_SIZE_LIMIT, NULL);
    g_autoptr(Text) text = content ? text_new(content) : NULL;
    view_set_text(viewer->view, path, text);
    view_go_to_row(viewer->view, FORM_SOURCE, (int)line - 1);
}
