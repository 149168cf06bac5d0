#include "ui/viewer/loop.h"

#include "base/process.h"
#include "base/task.h"
#include "base/words.h"
#include "ui/term/pacing.h"

#include <glib-unix.h>
#include <signal.h>
#include <unistd.h>

enum { RETRY_MS = 5, POLISH_MS = 50, COUNT_LIMIT = 9999999 };

static const int signal_numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGWINCH};

typedef struct {
    Loop *loop;
    int number;
    unsigned source;
} Signal;

struct Loop {
    Viewer *viewer;
    GMainLoop *main;
    GPtrArray *closed; /* layers to free */
    unsigned input;    /* 0 while another program has the terminal */
    unsigned painter;
    unsigned polisher; /* waits for a held key to be let go */
    int count;
    HandOver hand_over;
    int signal_number;
    char *failure;
    Signal signals[G_N_ELEMENTS(signal_numbers)];
};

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

static unsigned first_visible(const GPtrArray *layers)
{
    unsigned first = layers->len - 1;
    while (first > 0 && !((Layer *)layers->pdata[first])->type->is_opaque)
        first--;
    return first;
}

void viewer_draw(Viewer *viewer)
{
    Rect screen = terminal_screen();
    for (int row = 0; row < screen.height; row++)
        pen_begin(screen, row, STYLE_TEXT);
    for (unsigned i = first_visible(viewer->layers); i < viewer->layers->len; i++) {
        Layer *layer = viewer->layers->pdata[i];
        layer->type->paint(layer, screen);
    }
}

static gboolean polish(void *data)
{
    Loop *loop = data;
    if (pacing_is_hurried())
        return G_SOURCE_CONTINUE;
    loop->polisher = 0;
    viewer_repaint(loop->viewer);
    return G_SOURCE_REMOVE;
}

static gboolean on_idle(void *data)
{
    Loop *loop = data;
    const GPtrArray *layers = loop->viewer->layers;
    bool is_shown = layers->len && loop->input;
    g_ptr_array_set_size(loop->closed, 0);
    if (layers->len && loop->viewer->view)
        live_follow_focus(loop->viewer->live);
    for (unsigned i = is_shown ? first_visible(layers) : layers->len; i < layers->len; i++) {
        Layer *layer = layers->pdata[i];
        if (layer->type->start_work)
            layer->type->start_work(layer);
    }
    loop->painter = 0;
    if (is_shown && pacing_allows_frame()) {
        viewer_draw(loop->viewer);
        if (!terminal_flush() && !loop->polisher)
            loop->polisher = g_timeout_add(POLISH_MS, polish, loop);
    } else if (is_shown) {
        loop->painter = g_timeout_add(RETRY_MS, on_idle, loop);
    }
    return G_SOURCE_REMOVE;
}

/* Painting waits until all input is handled, so held keys cannot queue up behind it. */
void viewer_repaint(Viewer *viewer)
{
    if (!viewer->loop->painter)
        viewer->loop->painter = g_idle_add_full(G_PRIORITY_HIGH_IDLE, on_idle, viewer->loop, NULL);
}

void viewer_give_up(Viewer *viewer, const char *message)
{
    set_string(&viewer->loop->failure, message);
    g_main_loop_quit(viewer->loop->main);
}

static void dispatch(Loop *loop, Event *event)
{
    Viewer *viewer = loop->viewer;
    Layer *top = viewer_top(viewer);
    g_clear_pointer(&viewer->message, g_free);
    viewer->awaits_estimates = NULL;
    viewer_repaint(viewer);
    event->action =
        event->kind == EVENT_KEY ? keymap_action(viewer->keymap, event->key) : ACTION_NONE;
    bool is_digit = event->key >= '0' && event->key <= '9';
    if (is_digit && !top->type->takes_text && (loop->count || event->action == ACTION_NONE)) {
        loop->count = MIN(loop->count * 10 + (int)(event->key - '0'), COUNT_LIMIT);
        viewer_say(viewer, "%d", loop->count);
        return;
    }
    viewer->count = loop->count;
    loop->count = 0;
    if (event->kind == EVENT_WHEEL && !top->type->handle && top->type->scroll)
        scroll_window(top->type->scroll(top), event->rows);
    else if (!top->type->handle || !top->type->handle(top, event))
        viewer_act(viewer, event->action);
    viewer->count = 0;
}

static gboolean on_input(int descriptor G_GNUC_UNUSED, GIOCondition condition, void *data)
{
    Loop *loop = data;
    if (condition & (G_IO_HUP | G_IO_ERR | G_IO_NVAL)) {
        loop->signal_number = SIGHUP;
        g_main_loop_quit(loop->main);
    }
    for (Event event; loop->viewer->layers->len && loop->input && terminal_read(&event);)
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
    if (loop->hand_over.destroy)
        loop->hand_over.destroy(loop->hand_over.data);
    loop->hand_over = (HandOver){0};
}

static void take_terminal_back(GPid pid G_GNUC_UNUSED, int status G_GNUC_UNUSED, void *data)
{
    Loop *loop = data;
    terminal_return();
    listen_to_keys(loop);
    if (loop->hand_over.ended)
        loop->hand_over.ended(loop->viewer, loop->hand_over.data);
    end_absence(loop);
    viewer_repaint(loop->viewer);
}

void viewer_hand_over(Viewer *viewer, char **argv, HandOver hand_over)
{
    Loop *loop = viewer->loop;
    if (!loop->input) {
        viewer_say(viewer, "another program had the terminal; try again");
        end_absence(&(Loop){.hand_over = hand_over});
        return;
    }
    loop->hand_over = hand_over;
    g_autoptr(GError) error = NULL;
    GPid pid;
    terminal_leave();
    if (!g_spawn_async(NULL, argv, NULL,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                           G_SPAWN_CHILD_INHERITS_STDIN,
                       hand_over.ended ? process_end_with_parent : NULL, NULL, &pid, &error)) {
        terminal_return();
        end_absence(loop);
        viewer_say(viewer, "%s", error->message);
        return;
    }
    g_clear_handle_id(&loop->input, g_source_remove);
    g_child_watch_add(pid, take_terminal_back, loop);
}

static gboolean on_signal(void *data)
{
    const Signal *signal = data;
    Loop *loop = signal->loop;
    /* While we are away, an interrupt is meant for the other program. */
    if (signal->number == SIGWINCH && loop->input) {
        terminal_resize();
        viewer_repaint(loop->viewer);
    } else if (signal->number != SIGWINCH && (signal->number != SIGINT || loop->input)) {
        loop->signal_number = signal->number;
        g_main_loop_quit(loop->main);
    }
    return G_SOURCE_CONTINUE;
}

Loop *loop_new(Viewer *viewer)
{
    Loop *loop = g_new(Loop, 1);
    *loop =
        (Loop){viewer, g_main_loop_new(NULL, FALSE), g_ptr_array_new_with_free_func(layer_free)};
    for (size_t i = 0; i < G_N_ELEMENTS(signal_numbers); i++)
        loop->signals[i] =
            (Signal){loop, signal_numbers[i],
                     g_unix_signal_add(signal_numbers[i], on_signal, &loop->signals[i])};
    listen_to_keys(loop);
    return loop;
}

bool loop_run(Loop *loop, int *signal_number, GError **error)
{
    g_main_loop_run(loop->main);
    viewer_close_all(loop->viewer);
    g_ptr_array_set_size(loop->closed, 0);
    g_clear_handle_id(&loop->input, g_source_remove);
    for (size_t i = 0; i < G_N_ELEMENTS(loop->signals); i++)
        g_source_remove(loop->signals[i].source);
    *signal_number = loop->signal_number;
    if (loop->failure)
        return fail(error, "%s", loop->failure);
    return true;
}

void loop_free(Loop *loop)
{
    if (!loop)
        return;
    end_absence(loop);
    g_clear_handle_id(&loop->painter, g_source_remove);
    g_clear_handle_id(&loop->polisher, g_source_remove);
    g_ptr_array_unref(loop->closed);
    g_main_loop_unref(loop->main);
    g_free(loop->failure);
    g_free(loop);
}
