/* What the main screen does when a file's first code arrives. */
#pragma once

#include "ui/viewer/viewer.h"

typedef struct {
    bool has_shown_code;
    bool has_been_placed; /* by the user, or on a kernel */
    unsigned built_line;  /* asked for in a built file */
} Arrival;

/* On the kernel or the line that was asked for; only the first time that there is a kernel. */
void arrival_place_cursor(Arrival *arrival, Viewer *viewer);
void arrival_say_advice(Viewer *viewer, const Build *build);
