/* The pane below the others with a run's progress, its output and its findings. */
#pragma once

#include "run/gpurun.h"
#include "ui/run/transcript.h"
#include "ui/viewer/viewer.h"

typedef struct Console {
    Transcript transcript;
    Scroll scroll;
    bool is_open, has_focus;
    const char *title; /* NULL before the first run */
    bool is_busy;
    Phase phase;
    gint64 phase_began_at;
} Console;

/* Empties and opens it. `title` must be a constant. */
void console_begin(Console *console, const char *title);
/* After lines were added: keeps the newest in view, unless the user has moved away from it. */
void console_follow(Console *console);
void console_toggle(Viewer *viewer);
int console_rows(const Console *console);
void console_paint(Viewer *viewer, Rect rect);
/* For an event while it has the focus, or from the mouse within `rect`. */
bool console_handle(Viewer *viewer, Rect rect, const Event *event);
/* To the fault's instruction; or its line, where that is all that is known. */
void console_go_to_fault(Viewer *viewer, const Fault *fault);
