/* Draws the diff screen. */
#pragma once

#include "compare/metric.h"
#include "ui/viewer/viewer.h"

void diff_screen_paint(Layer *layer, Rect rect);

/* The source line behind one side of a row, or of the nearest row above that has that side. */
const Frame *origin_of(const Sheet *sheet, uint32_t row, int side);

Style verdict_style(Verdict verdict);
/* Right-aligned in so many columns, coloured by its change. */
void paint_metric(Pen *pen, const Metrics sides[SIDE_COUNT], Metric metric, int columns);
