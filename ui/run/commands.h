/* The keys that run, check, profile and debug the program. One run goes on at a time. */
#pragma once

#include "ui/viewer/viewer.h"

typedef enum { RUN_PLAIN, RUN_CHECK, RUN_PROFILE, RUN_DEBUG } RunKind;

extern const Handler run_handlers[];

/* `kind` is a RunKind. */
void run_start(Viewer *viewer, int kind);
/* Ends the run that is going on, and forgets the last. */
void run_reset(Viewer *viewer);
