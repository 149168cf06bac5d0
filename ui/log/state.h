/* The history that the log screen shows, and the task that builds its commits. */
#pragma once

#include "compare/history_build.h"
#include "ui/viewer/viewer.h"

typedef struct {
    Layer layer;
    struct LogTask *shown;  /* holds the history on show, even while another is being listed */
    const History *history; /* once it is listed */
    const char *error;      /* why it cannot be, or NULL */
    KernelName kernel;
    bool is_chosen; /* that kernel, by the user, in this screen */
    GCancellable *building;
    Scroll scroll;
    Rect rect;
} LogScreen;

/* Lists the commits and builds them, anew if that was done before. */
void log_screen_load(LogScreen *log);
void log_screen_clear(Layer *layer);

void log_screen_follow(LogScreen *log, const KernelStep *step);
const Commit *log_screen_commit(const LogScreen *log, int row);
