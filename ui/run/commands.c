#include "ui/run/commands.h"

#include "base/path.h"
#include "base/task.h"
#include "base/words.h"
#include "run/check.h"
#include "run/debugger.h"
#include "run/execute.h"
#include "run/profiler.h"
#include "ui/model/breakpoints.h"
#include "ui/run/console.h"
#include "ui/run/hotspots.h"
#include "ui/term/pen.h"
#include "ui/widget/places.h"
#include "ui/widget/prompt.h"

#include <string.h>

enum { TICK_MS = 100, LEAST_WIDTH = 40, PENDING_LIMIT = 256 * 1024 };

typedef struct Session {
    Viewer *viewer;
    Action action;
    RunOptions *order;
    Build *build;
    GArray *breakpoints;
    unsigned clock;
    /* Between the threads. Output is drawn by the clock, so a flood of it delays no key. */
    GMutex lock;
    GString *pending;
    Phase phase;
    /* The outcome. */
    GError *error;
    int status;
    GPtrArray *faults;
    Profile *profile;
    Debugger *debugger;
} Session;

static void on_phase(Phase phase, void *data)
{
    Session *session = data;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->lock);
    session->phase = phase;
}

static void on_output(const char *bytes, size_t size, bool is_error G_GNUC_UNUSED, void *data)
{
    Session *session = data;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->lock);
    GString *pending = g_string_append_len(session->pending, bytes, (gssize)size);
    if (pending->len > 2 * PENDING_LIMIT)
        g_string_prepend(g_string_erase(pending, 0, (gssize)pending->len - PENDING_LIMIT),
                         "\ncupane: some output is left out\n");
}

static void on_note(const char *text, void *data)
{
    g_autofree char *line = g_strdup_printf("cupane: %s\n", text);
    on_output(line, strlen(line), true, data);
}

static gboolean catch_up(void *data)
{
    Session *session = data;
    Console *console = session->viewer->console;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&session->lock);
    transcript_feed(&console->transcript, session->pending->str, session->pending->len);
    g_string_truncate(session->pending, 0);
    if (console->phase != session->phase)
        console->phase_began_at = g_get_monotonic_time();
    console->phase = session->phase;
    console_follow(console);
    viewer_repaint(session->viewer);
    return G_SOURCE_CONTINUE;
}

static void work(void *data, GCancellable *cancel)
{
    Session *session = data;
    const GpuRun *gpu_run = &(GpuRun){session->order, session->build, cancel,  false,  false,
                                      on_phase,       on_output,      on_note, session};
    if (session->action == ACTION_RUN)
        execute(gpu_run, &session->status, &session->error);
    else if (session->action == ACTION_CHECK)
        session->faults = check_run(gpu_run, &session->error);
    else if (session->action == ACTION_PROFILE)
        session->profile = profiler_run(gpu_run, &session->error);
    else
        session->debugger = debugger_prepare(gpu_run, session->breakpoints, &session->error);
}

static void conclude(Viewer *viewer, Style style, const char *text)
{
    Console *console = viewer->console;
    g_autoptr(GPtrArray) rows = words_new();
    wrap_text(rows, text, MAX(terminal_screen().width - 2, LEAST_WIDTH), "  ");
    for (unsigned i = 0; i < rows->len; i++)
        transcript_add(&console->transcript, style, rows->pdata[i], NULL);
    console->is_busy = false;
    console_follow(console);
    viewer_explain(viewer, console->is_open ? NULL : text);
}

static void show_faults(Session *session)
{
    Viewer *viewer = session->viewer;
    Console *console = viewer->console;
    const GPtrArray *faults = session->faults;
    g_autofree char *total = g_strdup_printf("%u finding%s", faults->len, plural(faults->len));
    conclude(viewer, faults->len ? STYLE_STRONG : STYLE_GOOD, faults->len ? total : "no findings");
    view_set_faults(viewer->view, session->faults, session->build->listing);
    for (unsigned i = 0; i < faults->len; i++) {
        const Fault *fault = faults->pdata[i];
        g_autofree char *place = fault_describe_place(fault, session->build->listing, " ← "),
                        *what = fault_describe(fault);
        g_autofree char *line = g_strdup_printf("%s: %s: %s", place, fault->tool, what);
        transcript_add(&console->transcript, STYLE_BAD, line, fault);
    }
    console_follow(console);
    if (!faults->len)
        return;
    console->is_open = console->has_focus = true;
    scroll_to(&console->scroll, console->scroll.count - (int)faults->len);
    if (((Fault *)faults->pdata[0])->frames->len)
        console_go_to_fault(viewer, faults->pdata[0]);
}

static void session_free(void *data)
{
    Session *session = data;
    run_options_free(session->order);
    build_unref(session->build);
    g_array_unref(session->breakpoints);
    g_mutex_clear(&session->lock);
    g_string_free(session->pending, TRUE);
    g_clear_error(&session->error);
    g_clear_pointer(&session->faults, g_ptr_array_unref);
    profile_unref(session->profile);
    debugger_free(session->debugger);
    g_free(session);
}

static void come_back(Viewer *viewer, void *debugger)
{
    g_autoptr(GError) error = NULL;
    GpuRun gpu_run = {viewer->order, live_state(viewer->live)->good};
    g_autoptr(GArray) frames = debugger_last_stop(debugger, &gpu_run, &error);
    const SourcePlace *place = NULL;
    for (unsigned i = 0; frames && !place && i < frames->len; i++)
        if (go_to_own_line(viewer->view, g_array_index(frames, SourcePlace, i).path,
                           g_array_index(frames, SourcePlace, i).line))
            place = &g_array_index(frames, SourcePlace, i);
    g_autofree char *text =
        place ? g_strdup_printf("last stopped at %s:%u", path_name(place->path), place->line)
              : NULL;
    viewer->console->is_open = !frames;
    conclude(viewer, frames ? STYLE_TEXT : STYLE_BAD,
             text     ? text
             : frames ? "it did not stop in this code"
                      : error->message);
}

static void leave(Viewer *viewer)
{
    g_source_remove(viewer->session->clock);
    viewer->session = NULL;
    task_cancel(&viewer->running);
}

static void done(void *data)
{
    Session *session = data;
    Viewer *viewer = session->viewer;
    catch_up(session);
    leave(viewer);
    if (session->error) {
        conclude(viewer, STYLE_BAD, session->error->message);
    } else if (session->faults) {
        show_faults(session);
    } else if (session->profile) {
        conclude(viewer, STYLE_GOOD, "done");
        viewer->console->is_open = viewer->console->has_focus = false;
        hotspots_take_profile(viewer, session->profile);
    } else if (session->debugger) {
        viewer->console->is_busy = false;
        Debugger *debugger = g_steal_pointer(&session->debugger);
        viewer_hand_over(viewer, debugger->argv,
                         (HandOver){come_back, (GDestroyNotify)debugger_free, debugger});
    } else {
        conclude(viewer, session->status ? STYLE_BAD : STYLE_GOOD,
                 session->status ? "failed" : "done");
    }
}

static const char *why_not_now(const Viewer *viewer)
{
    const LiveState *state = live_state(viewer->live);
    return viewer->session                             ? "one run at a time; stop this one first"
           : state->is_building                        ? "wait for the build"
           : !state->latest || !state->latest->listing ? "the code must build first"
                                                       : NULL;
}

static void start(Viewer *viewer, Action action, const char *title)
{
    static const TaskSteps steps = {work, done, session_free};
    viewer_explain(viewer, why_not_now(viewer));
    if (why_not_now(viewer))
        return;
    Session *session = viewer->session = g_new(Session, 1);
    *session = (Session){viewer,
                         action,
                         run_options_copy(viewer->order),
                         build_ref(live_state(viewer->live)->latest),
                         breakpoints_list(viewer->view),
                         .pending = g_string_new("")};
    g_mutex_init(&session->lock);
    console_begin(viewer->console, title);
    view_set_faults(viewer->view, NULL, NULL);
    session->clock = g_timeout_add(TICK_MS, catch_up, session);
    task_start(&steps, session, task_renew(&viewer->running));
}

static void stop(Viewer *viewer)
{
    if (!viewer->session) {
        viewer_say(viewer, "nothing is running");
        return;
    }
    catch_up(viewer->session);
    leave(viewer);
    conclude(viewer, STYLE_WARNING, "stopped");
}

void trials_reset(Viewer *viewer)
{
    if (viewer->session)
        leave(viewer);
    transcript_clear(&viewer->console->transcript);
    *viewer->console = (Console){0};
}

static void on_arguments(Layer *layer, const char *text)
{
    RunOptions *order = layer->viewer->order;
    g_auto(GStrv) parts = g_regex_split_simple("(?:^| )< *([^'\"]+?) *$", text, G_REGEX_RAW, 0);
    set_string(&order->arguments, *parts);
    g_free(order->input);
    order->input = *parts && parts[1] ? path_normalise(parts[1], NULL) : NULL;
    start(layer->viewer, ACTION_RUN, "Run");
}

static void ask_arguments(Layer *layer)
{
    const RunOptions *order = layer->viewer->order;
    g_autofree char *text =
        g_strconcat(order->arguments ? order->arguments : "", order->input ? " < " : NULL,
                    order->input ? path_for_display(order->input) : NULL, NULL);
    prompt_open(layer, "run with arguments [< input]: ", text, on_arguments);
}

bool run_trial_command(Layer *layer, Action action)
{
    Viewer *viewer = layer->viewer;
    switch (action) {
    case ACTION_RUN:
    case ACTION_CHECK:
    case ACTION_PROFILE:
    case ACTION_DEBUG:
        start(viewer, action,
              action == ACTION_RUN       ? "Run"
              : action == ACTION_CHECK   ? "Check"
              : action == ACTION_PROFILE ? "Profile"
                                         : "Debug");
        return true;
    case ACTION_ARGUMENTS:
        ask_arguments(layer);
        return true;
    case ACTION_STOP:
        stop(viewer);
        return true;
    case ACTION_OUTPUT:
        console_toggle(viewer);
        return true;
    case ACTION_BREAKPOINT:
        if (breakpoints_toggle(viewer->view))
            viewer_say(viewer, "%s starts cuda-gdb, which will stop here",
                       keymap_hint(viewer->keymap, ACTION_DEBUG));
        return true;
    default:
        return false;
    }
}
