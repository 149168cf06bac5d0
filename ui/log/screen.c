#include "ui/log/screen.h"

#include "base/task.h"
#include "compare/glimpse.h"
#include "ui/diff/choose.h"
#include "ui/diff/screen.h"
#include "ui/log/bisect.h"
#include "ui/log/paint.h"
#include "ui/viewer/clipboard.h"
#include "ui/widget/guide.h"
#include "ui/widget/picker.h"

/* Shared with the thread that builds, which may outlive the screen. */
typedef struct LogTask {
    LogScreen *log;
    GCancellable *cancel;
    Request *request;
    History *history;
    GError *error;

    /* The kernel in view, and what the newest commit calls it. */
    Listing *listing;
    const Kernel *kernel;
    bool wants_glimpse;
    KernelName committed;
} LogTask;

DECLARE_SHARED(LogTask, log_task)

static void log_task_clear(LogTask *task)
{
    request_free(task->request);
    history_free(task->history);
    g_clear_error(&task->error);
    g_object_unref(task->cancel);
    listing_unref(task->listing);
}
DEFINE_SHARED(LogTask, log_task)

static void follow_kernel(LogScreen *log, const KernelStep *step)
{
    log->kernel = (KernelName){kernel_step_name(step), step->label};
}

static void take_news(void *data)
{
    LogTask *task = data;
    LogScreen *log = task->log;
    /* A diff may be open on a row, so a second listing that fails leaves the first. */
    if (log->history && !task->history)
        return;
    g_clear_pointer(&log->shown, log_task_unref);
    log->shown = log_task_ref(task);
    log->history = task->history;
    log->error = task->error ? task->error->message : NULL;
    log->scroll.count = log->history ? (int)log->history->rows->len : 0;
    log->scroll.cursor = CLAMP(log->scroll.cursor, 0, MAX(log->scroll.count - 1, 0));
    if (log->history && !log->kernel.name) {
        g_autoptr(GPtrArray) kernels = history_kernels(log->history);
        if (kernels->len)
            follow_kernel(log, kernels->pdata[0]);
    }
    viewer_repaint(log->layer.viewer);
}

static void post_news(void *data)
{
    static const TaskSteps steps = {.done = take_news, .destroy = (GDestroyNotify)log_task_unref};
    task_post(&steps, log_task_ref(data), ((LogTask *)data)->cancel);
}

static void take_committed_name(void *data)
{
    const LogTask *task = data;
    if (task->committed.name && !task->log->is_chosen)
        task->log->kernel = task->committed;
}

static void work(void *data, GCancellable *cancel)
{
    static const TaskSteps named = {.done = take_committed_name,
                                    .destroy = (GDestroyNotify)log_task_unref};
    LogTask *task = data;
    task->history = history_new(task->request, "HEAD", HISTORY_DEFAULT_LIMIT, cancel, &task->error);
    post_news(task);
    if (!task->history)
        return;
    if (task->wants_glimpse)
        history_glimpse(task->history, task->kernel, cancel, post_news, task);
    if (task->kernel) {
        task->committed =
            history_find_kernel(task->history, task->listing, task->kernel->symbol, cancel);
        task_post(&named, log_task_ref(task), cancel);
    }
    history_build(task->history, cancel, post_news, task);
}

/* Lists the commits and builds them, anew if that was done before. */
static void load(LogScreen *log)
{
    static const TaskSteps steps = {.work = work, .destroy = (GDestroyNotify)log_task_unref};
    const Viewer *viewer = log->layer.viewer;
    LogTask *task = g_atomic_rc_box_new(LogTask);
    *task = (LogTask){.log = log,
                      .cancel = g_object_ref(task_renew(&log->building)),
                      .request = request_copy(viewer->request),
                      .listing = listing_ref(viewer->view->listing),
                      .kernel = viewer->view->kernel};
    task->wants_glimpse =
        task->kernel && glimpse_pays(task->listing, live_state(viewer->live)->good);
    task_start(&steps, task, task->cancel);
}

static void clear(Layer *layer)
{
    LogScreen *log = (LogScreen *)layer;
    task_cancel(&log->building);
    task_cancel(&log->bisecting);
    g_free(log->bisection);
    g_clear_pointer(&log->shown, log_task_unref);
}

static void make_sides(const Viewer *viewer, void *data, DiffTarget *sides[SIDE_COUNT])
{
    const LogScreen *log = data;
    for (int side = OLD; side <= NEW; side++)
        sides[side] =
            history_target(log->history, (unsigned)log->scroll.cursor, side, viewer->request);
}

/* Shows the diff of the commit so many rows below the cursor. */
static void step_commit(void *data, int direction)
{
    LogScreen *log = data;
    int row = log->scroll.cursor + direction;
    if (row < 0 || row >= log->scroll.count) {
        viewer_say(log->layer.viewer, "there is no %s commit", direction > 0 ? "older" : "newer");
        return;
    }
    scroll_to(&log->scroll, row);
    g_autoptr(GPtrArray) trace = history_trace(log->history, log->kernel.name, log->kernel.label);
    const KernelStep *step = trace->pdata[row];
    DiffSource source = {.make = make_sides, .step = step_commit, .data = log};
    diff_open(log->layer.viewer, &source, history_commit(log->history, (unsigned)row)->subject,
              step ? kernel_step_name(step) : NULL);
}

static void show_commit(Viewer *viewer)
{
    step_commit(viewer_top(viewer), 0);
}

static void compare_with_commit(Viewer *viewer)
{
    const LogScreen *log = viewer_top(viewer);
    compare_with_revision(viewer, history_commit(log->history, (unsigned)log->scroll.cursor)->id);
}

static void yank(Viewer *viewer)
{
    const LogScreen *log = viewer_top(viewer);
    clipboard_copy(viewer, history_commit(log->history, (unsigned)log->scroll.cursor)->id);
}

static void on_kernel_chosen(Viewer *viewer, const char *name)
{
    LogScreen *log = viewer_top(viewer);
    log->is_chosen = true;
    g_autoptr(GPtrArray) kernels = history_kernels(log->history);
    FOR_EACH(const KernelStep, step, kernels)
        if (g_str_equal(kernel_step_name(step), name))
            follow_kernel(log, step);
}

static void list_kernels(Viewer *viewer)
{
    static const PickerType picker = {
        .title = "Kernels", .if_empty = "there is none yet", .choose = on_kernel_chosen};
    const LogScreen *log = viewer_top(viewer);
    g_autoptr(GPtrArray) kernels = history_kernels(log->history);
    GPtrArray *items = items_new();
    FOR_EACH(const KernelStep, step, kernels) {
        Item *item = items_add(items, kernel_step_name(step), step->label, NULL);
        item->is_current = step->label == log->kernel.label;
    }
    picker_open(viewer, &picker, items);
}

static void step_kernel(Viewer *viewer, int direction)
{
    LogScreen *log = viewer_top(viewer);
    g_autoptr(GPtrArray) kernels = history_kernels(log->history);
    int count = (int)kernels->len, current = 0;
    if (!count)
        return;
    for (int i = 0; i < count; i++)
        if (((KernelStep *)kernels->pdata[i])->label == log->kernel.label)
            current = i;
    log->is_chosen = true;
    follow_kernel(log, kernels->pdata[(current + direction + count) % count]);
}

static bool has_history(const Layer *layer)
{
    return ((const LogScreen *)layer)->history != NULL;
}

static const Handler handlers[] = {
    {ACTION_CLOSE, .hint = "back"},
    {ACTION_FOLLOW, show_commit, .hint = "its diff", .help = "this commit's diff"},
    {ACTION_DIFF, compare_with_commit, .hint = "against the working tree",
     .help = "compare this commit with the working tree"},
    {ACTION_KERNELS, list_kernels, .hint = "kernel"},
    {ACTION_NEXT_KERNEL, .run_with = step_kernel, .argument = 1},
    {ACTION_PREVIOUS_KERNEL, .run_with = step_kernel, .argument = -1},
    {ACTION_OLDER, .run_with = viewer_scroll, .argument = ACTION_DOWN},
    {ACTION_NEWER, .run_with = viewer_scroll, .argument = ACTION_UP},
    {ACTION_BRANCHES, log_ask_bisect, .hint = "bisect",
     .help = "find the first commit that breaks a limit"},
    {ACTION_YANK, .run = yank, .help = "copy the commit's id"},
    {0},
};

/* The palette asks for this before the history has loaded. */
static const Handler early_handlers[] = {{ACTION_BISECT, log_ask_bisect}, {0}};

static const HandlerTable tables[] = {{handlers, has_history}, {early_handlers}, {0}};

static bool use_mouse(Layer *layer, const Event *event)
{
    LogScreen *log = (LogScreen *)layer;
    if (event->kind == EVENT_KEY || !log->history)
        return false;
    if (event->kind == EVENT_WHEEL)
        scroll_window(&log->scroll, event->rows);
    else if (event->kind == EVENT_CLICK)
        scroll_to(&log->scroll, log->scroll.top + event->y - log->rect.y);
    else if (event->kind == EVENT_DOUBLE_CLICK)
        step_commit(log, 0);
    return true;
}

static Scroll *commit_scroll(Layer *layer)
{
    return has_history(layer) ? &((LogScreen *)layer)->scroll : NULL;
}

/* A build follows when the user has agreed to what a commit would run. */
static void built(Layer *layer)
{
    LogScreen *log = (LogScreen *)layer;
    for (unsigned i = 0; log->history && i < log->history->rows->len; i++) {
        const CommitResult *result = history_result(log->history, i);
        if (result && result->needs_trust) {
            load(log);
            return;
        }
    }
}

void log_open(Viewer *viewer)
{
    static const LayerType type = {.paint = log_screen_paint,
                                   .handle = use_mouse,
                                   .tables = tables,
                                   .scroll = commit_scroll,
                                   .built = built,
                                   .clear = clear,
                                   .guide = &log_guide,
                                   .is_opaque = true};
    /* From a commit's diff, back to the list that it was opened from. */
    LogScreen *log = viewer_find(viewer, &type);
    while (log && viewer_top(viewer) != log)
        viewer_close_top(viewer);
    if (log)
        return;
    log = viewer_push(viewer, &type, sizeof *log);
    log->kernel = kernel_name_of(viewer->view->kernel);
    load(log);
}
