/* Work on another thread, with its outcome handled in the main context. */
#pragma once

#include "base/error.h"

typedef struct {
    void (*work)(void *data, GCancellable *cancel); /* on a thread of its own */
    void (*done)(void *data);                       /* not called once cancelled; may be NULL */
    void (*destroy)(void *data);                    /* always called, last */
} TaskSteps;

/* NULL if the account's limits allow no more threads: the caller then does the work itself, or
 * does without. */
GThread *thread_start(const char *name, GThreadFunc run, void *data);

/* `cancel` may be NULL. If no thread can be had, the work is done before this returns. */
void task_start(const TaskSteps *steps, void *data, GCancellable *cancel);
/* From a task: has the main context call `steps->done` and `steps->destroy`, in posting order. */
void task_post(const TaskSteps *steps, void *data, GCancellable *cancel);
/* Cancels what `*cancel` stood for, and returns the new token that replaces it. */
GCancellable *task_renew(GCancellable **cancel);
void task_cancel(GCancellable **cancel);
/* Runs the main context until every task has ended. False if some outlast the time. */
bool task_wait_for_all(int milliseconds);
