/* Draws the parts of the diff screen. */
#pragma once

#include "compare/metric.h"
#include "ui/model/folds.h"
#include "ui/term/pen.h"

/* One kernel a row, under a row of headings. */
void paint_verdicts(const GPtrArray *kernels, const Scroll *scroll, bool has_focus, Rect rect);
void paint_folds(const Folds *folds, const char *needle, bool has_focus, Rect rect);
/* Each side's own source around the row under the cursor, with the place as a title. */
void paint_origins(const Folds *folds, Rect rect);

/* The source line behind one side of a row, or of the nearest row above that has that side. */
const Frame *origin_of(const Sheet *sheet, uint32_t row, int side);

Style verdict_style(Verdict verdict);
/* Right-aligned in so many columns, coloured by its change. */
void paint_metric(Pen *pen, const Metrics sides[SIDE_COUNT], Metric metric, int columns);
