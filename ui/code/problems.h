/* The list of errors and warnings below the panes. */
#pragma once

#include "ui/viewer/viewer.h"

typedef struct {
    bool is_open, has_focus;
    bool is_wanted; /* the user opened it, so it stays for mere warnings */
    Scroll scroll;
} Problems;

/* Opens on a failure, at the first error; closes once there is nothing to list. */
void problems_take_build(Problems *problems, const Build *build);
void problems_toggle(Problems *problems, Viewer *viewer);
void problems_close(Problems *problems);
int problems_rows(const Problems *problems);
void problems_paint(Problems *problems, const Viewer *viewer, Rect rect);
/* For an event while it has the focus, or from the mouse within `rect`. */
bool problems_handle(Problems *problems, Viewer *viewer, Rect rect, const Event *event);
