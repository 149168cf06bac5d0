/* What the lists of kernels and commits draw alike. */
#pragma once

#include "compare/metric.h"
#include "ui/model/scroll.h"
#include "ui/term/pen.h"

enum { VERDICT_WIDTH = 19 };

/* Of a row that the cursor may be on. */
Pen begin_row(Rect rect, const Scroll *scroll, int row, bool has_focus);
Style verdict_style(Verdict verdict);
/* Right-aligned in so many columns, coloured by its change. */
void paint_metric(Pen *pen, const Metrics sides[SIDE_COUNT], Metric metric, int columns);
/* A kernel's label for so many columns: without the names of its parameters, if it does not fit. */
char *label_for_width(const char *label, int columns);
