/* The source lines marked for the debugger. A mark stays on its line through edits. */
#pragma once

#include "ui/model/view.h"

/* On the source pane's line. Returns whether it is marked now. */
bool breakpoints_toggle(View *view);
bool breakpoints_mark(const View *view, unsigned line);
/* SourcePlace, in the text of the listing. With no marks, the source pane's line. */
GArray *breakpoints_list(const View *view);
