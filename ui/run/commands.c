#include "ui/run/commands.h"

#include "base/path.h"
#include "base/task.h"
#include "base/words.h"
#include "run/check.h"
#include "run/debugger.h"
#include "run/plainrun.h"
#include "run/profiler.h"
#include "ui/model/breakpoints.h"
#include "ui/run/console.h"
#include "ui/run/hotspots.h"
#include "ui/term/pen.h"
#include "ui/widget/places.h"
#include "ui/widget/prompt.h"

#include <string.h>

enum { TICK_MS = 100, LEAST_WIDTH = 40, PENDING_LIMIT = 256 * 1024 };

typedef struct RunTask {
    Viewer *viewer;
    RunKind kind;
    GCancellable *cancel;
    RunOptions *options;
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
} RunTask;

static void on_phase(Phase phase, void *data)
{
    RunTask *task = data;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&task->lock);
    task->phase = phase;
}

static void on_output(const char *bytes, size_t size, bool is_error G_GNUC_UNUSED, void *data)
{
    RunTask *task = data;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&task->lock);
    GString *pending = g_string_append_len(task->pending, bytes, (gssize)size);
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
    RunTask *task = data;
    Console *console = task->viewer->console;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&task->lock);
    transcript_feed(&console->transcript, task->pending->str, task->pending->len);
    g_string_truncate(task->pending, 0);
    if (console->phase != task->phase)
        console->phase_began_at = g_get_monotonic_time();
    console->phase = task->phase;
    console_keep_up(console);
    viewer_repaint(task->viewer);
    return G_SOURCE_CONTINUE;
}

static void work(void *data, GCancellable *cancel)
{
    RunTask *task = data;
    const GpuRun *gpu_run = &(GpuRun){.options = task->options,
                                      .build = task->build,
                                      .cancel = cancel,
                                      .enter = on_phase,
                                      .print = on_output,
                                      .note = on_note,
                                      .data = task};
    if (task->kind == RUN_PLAIN)
        plain_run(gpu_run, &task->status, &task->error);
    else if (task->kind == RUN_CHECK)
        task->faults = check_run(gpu_run, &task->error);
    else if (task->kind == RUN_PROFILE)
        task->profile = profiler_run(gpu_run, &task->error);
    else
        task->debugger = debugger_prepare(gpu_run, task->breakpoints, &task->error);
}

static void conclude(Viewer *viewer, Style style, const char *text)
{
    Console *console = viewer->console;
    g_autoptr(GPtrArray) rows = words_new();
    wrap_text(rows, text, MAX(terminal_screen().width - 2, LEAST_WIDTH), "  ");
    FOR_EACH(const char, row, rows)
        transcript_add(&console->transcript, style, row, NULL);
    console_keep_up(console);
    viewer_explain(viewer, console->panel.is_open ? NULL : text);
}

static void show_faults(RunTask *task)
{
    Viewer *viewer = task->viewer;
    Console *console = viewer->console;
    const GPtrArray *faults = task->faults;
    if (!faults->len) {
        conclude(viewer, STYLE_GOOD, "no findings");
        return;
    }
    g_autofree char *total = g_strdup_printf("%u finding%s", faults->len, plural(faults->len));
    conclude(viewer, STYLE_STRONG, total);
    view_set_faults(viewer->view, task->faults, task->build->listing);
    FOR_EACH(const Fault, fault, faults) {
        g_autofree char *place = fault_describe_place(fault, task->build->listing, " ← "),
                        *what = fault_describe(fault);
        g_autofree char *line = g_strdup_printf("%s: %s: %s", place, fault->tool, what);
        transcript_add(&console->transcript, STYLE_BAD, line, fault);
    }
    console_keep_up(console);
    console->panel.is_open = console->panel.has_focus = true;
    scroll_to(&console->panel.scroll, console->panel.scroll.count - (int)faults->len);
    if (((Fault *)faults->pdata[0])->frames->len)
        console_go_to_fault(viewer, faults->pdata[0]);
}

static void run_task_free(void *data)
{
    RunTask *task = data;
    run_options_free(task->options);
    build_unref(task->build);
    g_array_unref(task->breakpoints);
    g_mutex_clear(&task->lock);
    g_string_free(task->pending, TRUE);
    g_clear_error(&task->error);
    g_clear_pointer(&task->faults, g_ptr_array_unref);
    profile_unref(task->profile);
    debugger_free(task->debugger);
    g_free(task);
}

static void come_back(Viewer *viewer, void *debugger)
{
    g_autoptr(GError) error = NULL;
    GpuRun gpu_run = {viewer->run_options, live_state(viewer->live)->good};
    g_autoptr(GArray) frames = debugger_last_stop(debugger, &gpu_run, &error);
    viewer->console->panel.is_open = !frames;
    if (!frames) {
        conclude(viewer, STYLE_BAD, error->message);
        return;
    }
    FOR_EACH_VALUE(const SourcePlace, place, frames) {
        if (go_to_own_line(viewer->view, place->path, place->line)) {
            g_autofree char *text =
                g_strdup_printf("last stopped at %s:%u", path_name(place->path), place->line);
            conclude(viewer, STYLE_TEXT, text);
            return;
        }
    }
    conclude(viewer, STYLE_TEXT, "it did not stop in this code");
}

static void end_task(Console *console)
{
    RunTask *task = g_steal_pointer(&console->task);
    g_source_remove(task->clock);
    task_cancel(&task->cancel);
}

static void done(void *data)
{
    RunTask *task = data;
    Viewer *viewer = task->viewer;
    catch_up(task);
    end_task(viewer->console);
    if (task->error || task->status) {
        conclude(viewer, STYLE_BAD, task->error ? task->error->message : "failed");
    } else if (task->faults) {
        show_faults(task);
    } else if (task->profile) {
        conclude(viewer, STYLE_GOOD, "done");
        panel_close(&viewer->console->panel);
        hotspots_take_profile(viewer, task->profile);
    } else if (task->debugger) {
        Debugger *debugger = g_steal_pointer(&task->debugger);
        viewer_hand_over(viewer, debugger->argv,
                         (HandOver){come_back, (GDestroyNotify)debugger_free, debugger});
    } else {
        conclude(viewer, STYLE_GOOD, "done");
    }
}

void run_start(Viewer *viewer, int kind)
{
    static const TaskSteps steps = {work, done, run_task_free};
    static const char *const titles[] = {[RUN_PLAIN] = "Run",
                                         [RUN_CHECK] = "Check",
                                         [RUN_PROFILE] = "Profile",
                                         [RUN_DEBUG] = "Debug"};
    const LiveState *state = live_state(viewer->live);
    const char *refusal = NULL;
    if (viewer->console->task)
        refusal = "one run at a time; stop this one first";
    else if (state->is_building)
        refusal = "wait for the build";
    else if (!state->latest || !state->latest->listing)
        refusal = "the code must build first";
    if (refusal) {
        viewer_explain(viewer, refusal);
        return;
    }
    RunTask *task = g_new(RunTask, 1);
    *task = (RunTask){.viewer = viewer,
                      .kind = (RunKind)kind,
                      .options = run_options_copy(viewer->run_options),
                      .build = build_ref(state->latest),
                      .breakpoints = breakpoints_list(viewer->view),
                      .pending = g_string_new("")};
    g_mutex_init(&task->lock);
    panel_close(viewer->diagnostics);
    transcript_clear(&viewer->console->transcript);
    *viewer->console = (Console){.panel.is_open = true,
                                 .title = titles[kind],
                                 .task = task,
                                 .phase_began_at = g_get_monotonic_time()};
    transcript_init(&viewer->console->transcript);
    view_set_faults(viewer->view, NULL, NULL);
    task->clock = g_timeout_add(TICK_MS, catch_up, task);
    task_start(&steps, task, task_renew(&task->cancel));
}

static void stop(Viewer *viewer)
{
    if (!viewer->console->task) {
        viewer_say(viewer, "nothing is running");
        return;
    }
    catch_up(viewer->console->task);
    end_task(viewer->console);
    conclude(viewer, STYLE_WARNING, "stopped");
}

void run_reset(Viewer *viewer)
{
    if (viewer->console->task)
        end_task(viewer->console);
    transcript_clear(&viewer->console->transcript);
    *viewer->console = (Console){0};
}

static void on_arguments(Layer *layer, const char *text)
{
    RunOptions *options = layer->viewer->run_options;
    g_auto(GStrv) parts = g_regex_split_simple("(?:^| )< *([^'\"]+?) *$", text, G_REGEX_RAW, 0);
    set_string(&options->arguments, *parts);
    g_free(options->input);
    options->input = *parts && parts[1] ? path_normalise(parts[1], NULL) : NULL;
    run_start(layer->viewer, RUN_PLAIN);
}

static void ask_arguments(Viewer *viewer)
{
    const RunOptions *options = viewer->run_options;
    g_autoptr(GString) text = g_string_new(options->arguments);
    if (options->input)
        g_string_append_printf(text, " < %s", path_for_display(options->input));
    prompt_open(viewer_top(viewer), "run with arguments [< input]: ", text->str, on_arguments);
}

static void toggle_breakpoint(Viewer *viewer)
{
    if (breakpoints_toggle(viewer->view))
        viewer_say(viewer, "%s starts cuda-gdb, which will stop here",
                   keymap_hint(viewer->keymap, ACTION_DEBUG));
}

const Handler run_handlers[] = {
    {ACTION_RUN, .run_with = run_start, .argument = RUN_PLAIN},
    {ACTION_CHECK, .run_with = run_start, .argument = RUN_CHECK},
    {ACTION_PROFILE, .run_with = run_start, .argument = RUN_PROFILE},
    {ACTION_DEBUG, .run_with = run_start, .argument = RUN_DEBUG},
    {ACTION_ARGUMENTS, ask_arguments},
    {ACTION_STOP, stop},
    {ACTION_OUTPUT, console_toggle},
    {ACTION_BREAKPOINT, toggle_breakpoint},
    {0},
};
