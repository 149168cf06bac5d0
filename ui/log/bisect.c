#include "ui/log/bisect.h"

#include "base/task.h"
#include "base/words.h"
#include "compare/bisect.h"
#include "ui/log/paint.h"
#include "ui/widget/prompt.h"

typedef struct {
    LogScreen *log;
    Request *request;
    char **texts;
    GArray *limits;
    Launch launch;
    GCancellable *cancel; /* the task holds it */
    char *commit;         /* the id of the one to blame, or NULL */
    char *news;
} BisectTask;

static void bisect_task_free(void *data)
{
    BisectTask *task = data;
    request_free(task->request);
    g_clear_pointer(&task->limits, g_array_unref);
    g_strfreev(task->texts);
    g_free(task->commit);
    g_free(task->news);
    g_free(task);
}

static void show_news(void *data)
{
    const BisectTask *task = data;
    LogScreen *log = task->log;
    set_string(&log->bisection, task->news);
    for (int row = 0; task->commit && log->history && row < log->scroll.count; row++)
        if (g_str_equal(history_commit(log->history, (unsigned)row)->id, task->commit))
            scroll_jump(&log->scroll, row);
    viewer_repaint(log->layer.viewer);
}

static const TaskSteps news_steps = {.done = show_news, .destroy = bisect_task_free};

static void on_trial(unsigned row G_GNUC_UNUSED, const BisectTrial *trial G_GNUC_UNUSED,
                     unsigned left, void *data)
{
    const BisectTask *task = data;
    BisectTask *news = g_new(BisectTask, 1);
    *news =
        (BisectTask){.log = task->log,
                     .news = g_strdup_printf("bisecting: %u commit%s left…", left, plural(left))};
    task_post(&news_steps, news, task->cancel);
}

static char *describe(const History *history, const Bisection *result)
{
    if (result->first < 0)
        return g_strdup("the newest commit keeps the limit");
    return g_strdup_printf("first broken by %.*s%s: %s", SHORT_ID_LENGTH,
                           history_commit(history, (unsigned)result->first)->id,
                           result->suspects->len ? ", or one before it that does not build" : "",
                           result->trials[result->first].reason);
}

/* The whole history, of which the screen may list only the end. */
static void work(void *data, GCancellable *cancel)
{
    BisectTask *task = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(History) history = history_new(task->request, "HEAD", G_MAXINT, cancel, &error);
    BisectOrder order = {.history = history,
                         .limits = task->limits,
                         .pattern = task->request->kernel,
                         .launch = task->launch,
                         .cancel = cancel,
                         .progress = on_trial,
                         .data = task};
    g_auto(Bisection) result = {0};
    if (!history || !bisect_run(&order, &result, &error)) {
        task->news = g_strdup(error->message);
        return;
    }
    task->news = describe(history, &result);
    if (result.first >= 0)
        task->commit = g_strdup(history_commit(history, (unsigned)result.first)->id);
}

static void on_limit(Layer *layer, const char *text)
{
    static const TaskSteps steps = {work, show_news, bisect_task_free};
    LogScreen *log = (LogScreen *)layer;
    g_autoptr(GError) error = NULL;
    BisectTask *task = g_new(BisectTask, 1);
    *task = (BisectTask){.log = log,
                         .request = request_copy(layer->viewer->request),
                         .texts = g_strdupv((char *[]){(char *)text, NULL}),
                         .launch = layer->viewer->view->launch};
    task->limits = limits_parse(task->texts, true, &error);
    if (!task->limits) {
        viewer_say(layer->viewer, "%s", error->message);
        bisect_task_free(task);
        return;
    }
    set_string(&task->request->kernel, log->kernel.label);
    set_string(&log->bisection, "bisecting…");
    task->cancel = task_renew(&log->bisecting);
    task_start(&steps, task, task->cancel);
}

void log_ask_bisect(Viewer *viewer)
{
    prompt_open(viewer_top(viewer), "find the first commit with: ", "spills>0", on_limit);
}
