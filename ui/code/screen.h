/* The main screen: three panes, and the diagnostics below them. */
#pragma once

#include "ui/viewer/viewer.h"

/* Shows the request's file at once, at `line` unless that is 0. */
void code_screen_open(Viewer *viewer, unsigned line);
/* The same view again, over another screen. */
void code_screen_cover(Viewer *viewer);
