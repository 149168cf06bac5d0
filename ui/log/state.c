#include "ui/log/state.h"

#include "base/task.h"
#include "compare/glimpse.h"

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
            log_screen_follow(log, kernels->pdata[0]);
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

void log_screen_load(LogScreen *log)
{
    static const TaskSteps steps = {.work = work, .destroy = (GDestroyNotify)log_task_unref};
    const Viewer *viewer = log->layer.viewer;
    LogTask *task = g_atomic_rc_box_new(LogTask);
    *task = (LogTask){.log = log,
                      .cancel = g_object_ref(task_renew(&log->building)),
                      .request = request_copy(viewer->request)};
    task->listing = listing_ref(viewer->view->listing);
    task->kernel = viewer->view->kernel;
    task->wants_glimpse =
        task->kernel && glimpse_pays(task->listing, live_state(viewer->live)->good);
    task_start(&steps, task, task->cancel);
}

void log_screen_clear(Layer *layer)
{
    LogScreen *log = (LogScreen *)layer;
    task_cancel(&log->building);
    g_clear_pointer(&log->shown, log_task_unref);
}

void log_screen_follow(LogScreen *log, const KernelStep *step)
{
    log->kernel = (KernelName){kernel_step_name(step), step->label};
}

const Commit *log_screen_commit(const LogScreen *log, int row)
{
    return ((HistoryRow *)log->history->rows->pdata[row])->commit;
}
