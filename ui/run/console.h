/* The pane below the others with a run's progress, its output and its findings. */
#pragma once

#include "run/gpurun.h"
#include "ui/run/transcript.h"
#include "ui/widget/bars.h"

typedef struct Console {
    Panel panel;
    Transcript transcript;
    const char *title;    /* NULL before the first run */
    struct RunTask *task; /* the run that is going on, or NULL */
    Phase phase;
    gint64 phase_began_at;
} Console;

/* For while it has the focus. */
extern const Handler console_handlers[];

/* After lines were added: keeps the newest in view, unless the user has moved away from it. */
void console_keep_up(Console *console);
void console_toggle(Viewer *viewer);
void console_paint(const Layer *layer, Rect rect);
/* To the fault's instruction; or its line, where that is all that is known. */
void console_go_to_fault(Viewer *viewer, const Fault *fault);
