#include "ui/viewer.h"

#include "base/process.h"
#include "base/task.h"
#include "base/words.h"
#include "build/readable.h"
#include "ui/browser.h"
#include "ui/choosers.h"
#include "ui/compare.h"
#include "ui/console.h"
#include "ui/pager.h"
#include "ui/setup.h"
#include "ui/trials.h"

#include <glib-unix.h>
#include <signal.h>
#include <unistd.h>

enum { CLOCK_TICK_MS = 100, RETRY_MS = 5, COUNT_LIMIT = 9999999, EXIT_WAIT_MS = 1000 };

typedef struct Loop {
    Viewer *viewer;
    GMainLoop *main;
    GPtrArray *closed; /* layers to free */
    unsigned input, painter, clock;
    int count;
    bool is_away; /* another program has the terminal */
    Absence absence;
    int signal_number;
    char *failure;
} Loop;

static void layer_free(void *pointer)
{
    Layer *layer = pointer;
    task_cancel(&layer->cancel);
    if (layer->type->clear)
        layer->type->clear(layer);
    g_free(layer);
}

void *viewer_push(Viewer *viewer, const LayerType *type, size_t size)
{
    Layer *layer = g_malloc0(size);
    *layer = (Layer){type, viewer, g_cancellable_new()};
    g_ptr_array_add(viewer->layers, layer);
    viewer_repaint(viewer);
    return layer;
}

void viewer_close(Layer *layer)
{
    Viewer *viewer = layer->viewer;
    g_cancellable_cancel(layer->cancel);
    if (g_ptr_array_remove(viewer->layers, layer))
        g_ptr_array_add(viewer->loop->closed, layer);
    viewer_repaint(viewer);
}

void *viewer_find(const Viewer *viewer, const LayerType *type)
{
    for (unsigned i = viewer->layers->len; i-- > 0;)
        if (((Layer *)viewer->layers->pdata[i])->type == type)
            return viewer->layers->pdata[i];
    return NULL;
}

static void close_all(Viewer *viewer)
{
    while (viewer->layers->len)
        viewer_close(viewer->layers->pdata[viewer->layers->len - 1]);
}

static gboolean paint(void *data)
{
    Loop *loop = data;
    const GPtrArray *layers = loop->viewer->layers;
    loop->painter = 0;
    g_ptr_array_set_size(loop->closed, 0);
    if (!layers->len || loop->is_away)
        return G_SOURCE_REMOVE;
    if (!terminal_is_ready()) {
        loop->painter = g_timeout_add(RETRY_MS, paint, loop);
        return G_SOURCE_REMOVE;
    }

    unsigned first = layers->len - 1;
    while (first > 0 && !((Layer *)layers->pdata[first])->type->is_opaque)
        first--;
    Rect screen = terminal_screen();
    for (int row = 0; row < screen.height; row++)
        pen_begin(screen, row, STYLE_TEXT);
    for (unsigned i = first; i < layers->len; i++)
        ((Layer *)layers->pdata[i])->type->paint(layers->pdata[i], screen);
    terminal_flush();
    return G_SOURCE_REMOVE;
}

/* Painting waits until all input is handled, so held keys cannot queue up behind it. */
void viewer_repaint(Viewer *viewer)
{

    if (!viewer->loop->painter)
        viewer->loop->painter = g_idle_add_full(G_PRIORITY_HIGH_IDLE, paint, viewer->loop, NULL);
}

void viewer_say(Viewer *viewer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(viewer->message);
    viewer->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    viewer_repaint(viewer);
}

void viewer_explain(Viewer *viewer, const char *reason)
{
    if (reason)
        viewer_say(viewer, "%s", reason);
}

void viewer_give_up(Viewer *viewer, const char *message)
{
    set_string(&viewer->loop->failure, message);
    g_main_loop_quit(viewer->loop->main);
}

static void act_anywhere(Viewer *viewer, Layer *top, Action action)
{
    if (action == ACTION_QUIT)
        close_all(viewer);
    else if (action == ACTION_CLOSE || (action == ACTION_CANCEL && viewer->layers->len > 1))
        viewer_close(top);
    else if (action == ACTION_HELP)
        pager_open(viewer, "Keys", keymap_help(viewer->keymap), NULL);
    else if (action == ACTION_THEME)
        choose_theme(viewer);
    else if (action == ACTION_REDRAW)
        terminal_redraw();
    else if (action == ACTION_SUSPEND)
        terminal_suspend();
}

static void dispatch(Loop *loop, Event *event)
{
    Viewer *viewer = loop->viewer;
    Layer *top = viewer->layers->pdata[viewer->layers->len - 1];
    g_clear_pointer(&viewer->message, g_free);
    viewer_repaint(viewer);
    event->action =
        event->kind == EVENT_KEY ? keymap_action(viewer->keymap, event->key) : ACTION_NONE;
    bool is_digit = event->key >= '0' && event->key <= '9';
    if (is_digit && !top->type->takes_text && (loop->count || event->action == ACTION_NONE)) {
        loop->count = MIN(loop->count * 10 + (int)(event->key - '0'), COUNT_LIMIT);
        viewer_say(viewer, "%d", loop->count);
        return;
    }
    event->count = loop->count;
    loop->count = 0;
    if (!top->type->handle(top, event))
        act_anywhere(viewer, top, event->action);
}

static gboolean on_input(int descriptor G_GNUC_UNUSED, GIOCondition condition, void *data)
{
    Loop *loop = data;
    if (condition & (G_IO_HUP | G_IO_ERR | G_IO_NVAL)) {
        loop->signal_number = SIGHUP;
        g_main_loop_quit(loop->main);
    }
    for (Event event; loop->viewer->layers->len && !loop->is_away && terminal_read(&event);)
        dispatch(loop, &event);
    if (!loop->viewer->layers->len)
        g_main_loop_quit(loop->main);
    return G_SOURCE_CONTINUE;
}

static void listen_to_keys(Loop *loop)
{
    loop->input = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, on_input, loop);
}

static void end_absence(Loop *loop)
{
    if (loop->absence.destroy)
        loop->absence.destroy(loop->absence.data);
    loop->absence = (Absence){0};
}

static void take_terminal_back(GPid pid G_GNUC_UNUSED, int status G_GNUC_UNUSED, void *data)
{
    Loop *loop = data;
    loop->is_away = false;
    terminal_return();
    listen_to_keys(loop);
    if (loop->absence.ended)
        loop->absence.ended(loop->viewer, loop->absence.data);
    end_absence(loop);
    viewer_repaint(loop->viewer);
}

void viewer_hand_over(Viewer *viewer, char **argv, Absence absence)
{
    Loop *loop = viewer->loop;
    if (loop->is_away) {
        viewer_say(viewer, "another program had the terminal; try again");
        end_absence(&(Loop){.absence = absence});
        return;
    }
    loop->absence = absence;
    g_autoptr(GError) error = NULL;
    GPid pid;
    terminal_leave();
    if (!g_spawn_async(NULL, argv, NULL,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                           G_SPAWN_CHILD_INHERITS_STDIN,
                       absence.ended ? process_end_with_parent : NULL, NULL, &pid, &error)) {
        terminal_return();
        end_absence(loop);
        viewer_say(viewer, "%s", error->message);
        return;
    }
    loop->is_away = true;
    g_clear_handle_id(&loop->input, g_source_remove);
    g_child_watch_add(pid, take_terminal_back, loop);
}

typedef struct {
    Loop *loop;
    int number;
    unsigned source;
} Signal;

static gboolean on_signal(void *data)
{
    const Signal *signal = data;
    Loop *loop = signal->loop;
    /* While we are away, an interrupt is meant for the other program. */
    if (signal->number == SIGWINCH && !loop->is_away) {
        terminal_resize();
        viewer_repaint(loop->viewer);
    } else if (signal->number != SIGWINCH && !(signal->number == SIGINT && loop->is_away)) {
        loop->signal_number = signal->number;
        g_main_loop_quit(loop->main);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean tick(void *data)
{
    Loop *loop = data;
    viewer_repaint(loop->viewer);
    if (!live_state(loop->viewer->live)->is_building)
        loop->clock = 0;
    return loop->clock != 0;
}

static void on_progress(void *data)
{
    Viewer *viewer = data;
    if (!viewer->loop->clock)
        viewer->loop->clock = g_timeout_add(CLOCK_TICK_MS, tick, viewer->loop);
    viewer_repaint(viewer);
}

static void on_preview(Listing *listing, Diff *changes, void *data)
{
    Viewer *viewer = data;
    view_set_preview(viewer->view, listing, changes);
    Layer *bottom = viewer->layers->len ? viewer->layers->pdata[0] : NULL;
    if (bottom && bottom->type->previewed)
        bottom->type->previewed(bottom);
    viewer_repaint(viewer);
}

static const char *find_focus(unsigned *line, void *data)
{
    const Viewer *viewer = data;
    const View *view = viewer->view;
    *line = view->listing ? 0 : (unsigned)view->panes[FORM_SOURCE].scroll.cursor + 1;
    return viewer->wanted_kernel ? viewer->wanted_kernel
           : view->kernel        ? view->kernel->symbol
                                 : viewer->options->kernel;
}

static void on_built(Build *build, Diff *changes, void *data)
{
    Viewer *viewer = data;
    const Build *good = live_state(viewer->live)->good;
    if (build->listing || (good && viewer->view->is_preview))
        view_set_listing(viewer->view, good->listing, changes);
    /* Finding a header's source takes long in a large project, so the choice stays. */
    if (build->recipe && build->recipe->unit && !g_str_equal(build->recipe->unit, build->file))
        set_string(&viewer->request->unit, build->recipe->unit);
    for (unsigned i = viewer->layers->len; i-- > 0;) {
        Layer *layer = viewer->layers->pdata[i];
        if (layer->type->built)
            layer->type->built(layer);
    }
    setup_ask(viewer, &build->question);
    viewer_repaint(viewer);
}

void viewer_rebuild(Viewer *viewer)
{
    live_build(viewer->live, viewer->request);
}

void viewer_open(Viewer *viewer, const char *path, unsigned line)
{
    request_set_file(viewer->request, path);
    trials_reset(viewer);
    close_all(viewer);
    g_clear_pointer(&viewer->view, view_free);
    viewer->view = view_new();
    browser_open(viewer, line);
    live_forget(viewer->live);
    viewer_rebuild(viewer);
}

bool viewer_set_theme(Viewer *viewer, const char *name, GError **error)
{
    Theme theme;
    int colours = terminal_colours();
    /* Without colours, only the monochrome theme tells things apart. */
    if (!theme_load(&theme, name && colours ? name : theme_default_name(colours), colours, error))
        return false;
    pen_configure(&theme, viewer->options->settings->ascii || !g_get_charset(NULL));
    return true;
}

static void run_loop(Viewer *viewer)
{
    const Options *options = viewer->options;
    Loop *loop = viewer->loop;
    Signal signals[] = {
        {loop, SIGINT, 0}, {loop, SIGTERM, 0}, {loop, SIGHUP, 0}, {loop, SIGWINCH, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        signals[i].source = g_unix_signal_add(signals[i].number, on_signal, &signals[i]);
    listen_to_keys(loop);
    viewer->live = live_new((LiveListener){on_progress, find_focus, on_preview, on_built, viewer});
    if (options->request->file)
        viewer_open(viewer, options->request->file, options->line);
    else
        choose_file(viewer);
    if (options->request->file &&
        (options->range || options->index || options_have_variant(options)))
        compare_as_asked(viewer);
    g_main_loop_run(loop->main);

    close_all(viewer);
    g_ptr_array_set_size(loop->closed, 0);
    trials_reset(viewer);
    end_absence(loop);
    live_free(viewer->live);
    g_clear_handle_id(&loop->input, g_source_remove);
    g_clear_handle_id(&loop->painter, g_source_remove);
    g_clear_handle_id(&loop->clock, g_source_remove);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        g_source_remove(signals[i].source);
}

bool viewer_run(const Options *options, int *signal_number, GError **error)
{
    const Settings *settings = options->settings;
    const char *file = options->request->file;
    g_autoptr(Keymap) keymap = keymap_new(settings->file, error);
    if (!keymap || (file && !check_readable(file, options->request, NULL, error)) ||
        !terminal_check(error) || !terminal_start(!settings->no_mouse, error))
        return false;

    g_autoptr(Request) request = request_copy(options->request);
    g_autoptr(Order) order = order_copy(options->order);
    g_autoptr(GMainLoop) main_loop = g_main_loop_new(NULL, FALSE);
    g_autoptr(GPtrArray) layers = g_ptr_array_new();
    g_autoptr(GPtrArray) closed = g_ptr_array_new_with_free_func(layer_free);
    Viewer viewer = {.options = options,
                     .request = request,
                     .keymap = keymap,
                     .layers = layers,
                     .order = order,
                     .console = &(Console){.title = NULL}};
    Loop loop = {.viewer = &viewer, .main = main_loop, .closed = closed};
    viewer.loop = &loop;
    bool ok = viewer_set_theme(&viewer, options->theme ? options->theme : settings->theme, error);
    if (ok)
        run_loop(&viewer);
    terminal_stop();
    task_wait_for_all(EXIT_WAIT_MS);

    *signal_number = loop.signal_number;
    ok = ok && (!loop.failure || fail(error, "%s", loop.failure));
    g_clear_pointer(&viewer.view, view_free);
    g_free(viewer.message);
    g_free(viewer.wanted_kernel);
    g_free(viewer.needle);
    g_free(viewer.revision);
    build_unref(viewer.pinned);
    g_free(loop.failure);
    return ok;
}
