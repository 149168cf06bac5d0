/* The main screen's header and status line. */
#pragma once

#include "ui/viewer/viewer.h"

void paint_header(const Viewer *viewer, Rect rect);
/* Where the code under the cursor comes from, and how much there is. */
void paint_context(const View *view, Pen *pen);
/* The compiler command, the toolkit, and where each flag came from. */
void show_command(Viewer *viewer);
