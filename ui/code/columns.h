/* What the analysis adds to the rows of the panes. */
#pragma once

#include "ui/model/view.h"
#include "ui/term/pen.h"

enum { ENCODING_DIGITS = 32 };

/* The profile's counts for a row of any pane; NULL if it has none, or the profile does not fit. */
const Counters *row_counters(const View *view, Form form, int row);
/* Ahead of a row of any pane. */
void paint_heat(const View *view, Pen *pen, Form form, int row);
/* Live registers, control codes and branches, ahead of a row of the SASS. */
void paint_sass_columns(const View *view, Pen *pen, int row);
/* Faults, stalls, spills, a line's peak and a loop's size, at the end of a row of any pane. */
void paint_row_notes(const View *view, Pen *pen, Form form, int row, const char *text);
/* Restyles the bytes of a row's text that name the traced register. */
void style_traced(const View *view, Form form, int row, const char *text, uint8_t *styles);
/* What the instruction under the cursor does. */
void paint_explanation(const View *view, Rect rect);
