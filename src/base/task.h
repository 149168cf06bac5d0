/* Work on another thread, with its outcome handled in the main context. */
#pragma once

#include "base/error.h"

typedef struct {
    void (*work)(void *data, GCancellable *cancel); /* on a thread of its own */
    void (*done)(void *data);                       /* not called once cancelled; may be NULL */
    void (*destroy)(void *data);                    /* always called, last */
} TaskSteps;

/* `cancel` may be NULL. */
void task_start(const TaskSteps *steps, void *data, GCancellable *cancel);
/* From a task: has the main context call `steps->done` and `steps->destroy`, in posting order. */
void task_post(const TaskSteps *steps, void *data, GCancellable *cancel);
/* Cancels what `*cancel` stood for, and returns the new token that replaces it. */
GCancellable *task_renew(GCancellable **cancel);
void task_cancel(GCancellable **cancel);
/* Runs the main context until every task has ended. False if some outlast the time. */
bool task_wait_for_all(int milliseconds);
