#include "base/task.h"

typedef struct {
    const TaskSteps *steps;
    void *data;
    GCancellable *cancel;
    GThread *thread;
} Task;

static int unfinished;

GThread *thread_start(const char *name, GThreadFunc run, void *data)
{
    return g_thread_try_new(name, run, data, NULL);
}

static Task *task_new(const TaskSteps *steps, void *data, GCancellable *cancel)
{
    Task *task = g_new(Task, 1);
    *task = (Task){.steps = steps, .data = data, .cancel = cancel ? g_object_ref(cancel) : NULL};
    g_atomic_int_inc(&unfinished);
    return task;
}

static gboolean finish(void *pointer)
{
    Task *task = pointer;
    if (task->thread)
        g_thread_join(task->thread);
    if (task->steps->done && !g_cancellable_is_cancelled(task->cancel))
        task->steps->done(task->data);
    task->steps->destroy(task->data);
    g_clear_object(&task->cancel);
    g_free(task);
    g_atomic_int_add(&unfinished, -1);
    return G_SOURCE_REMOVE;
}

static void *work(void *pointer)
{
    Task *task = pointer;
    task->steps->work(task->data, task->cancel);
    g_idle_add_full(G_PRIORITY_DEFAULT, finish, task, NULL);
    return NULL;
}

void task_start(const TaskSteps *steps, void *data, GCancellable *cancel)
{
    Task *task = task_new(steps, data, cancel);
    task->thread = thread_start("task", work, task);
    if (!task->thread)
        work(task);
}

void task_post(const TaskSteps *steps, void *data, GCancellable *cancel)
{
    g_idle_add_full(G_PRIORITY_DEFAULT, finish, task_new(steps, data, cancel), NULL);
}

void task_cancel(GCancellable **cancel)
{
    g_cancellable_cancel(*cancel);
    g_clear_object(cancel);
}

GCancellable *task_renew(GCancellable **cancel)
{
    task_cancel(cancel);
    return *cancel = g_cancellable_new();
}

bool task_wait_for_all(int milliseconds)
{
    gint64 deadline = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    while (g_atomic_int_get(&unfinished) && g_get_monotonic_time() < deadline)
        if (!g_main_context_iteration(NULL, FALSE))
            g_usleep(G_TIME_SPAN_MILLISECOND);
    return !g_atomic_int_get(&unfinished);
}
