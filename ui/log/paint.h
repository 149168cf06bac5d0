/* The history that the log screen shows, and how it is drawn. */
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
    GCancellable *building, *bisecting;
    char *bisection; /* how far that has got, or what it found; or NULL */
    Scroll scroll;
    Rect rect;
} LogScreen;

void log_screen_paint(Layer *layer, Rect rect);
