/* The header and the status line, as far as every screen has them. */
#pragma once

#include "compare/metric.h"
#include "ui/viewer/viewer.h"

/* Draws the build's state at the right and any message at the left. Returns a pen for what room
 * is left, which is none while there is a message. */
Pen status_begin(const Viewer *viewer, Rect rect);

void hint_paint(Pen *pen, const Viewer *viewer, Action action, const char *hint);
/* The key and the hint of each enabled handler that has one. */
void hints_paint(Pen *pen, const Layer *layer, const Handler *handlers);

/* Pieces of a bar that are measured before they are drawn. */
typedef struct {
    GArray *pieces;
    int columns;
} Strip;

void strip_add(Strip *strip, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void strip_paint(const Strip *strip, Pen *pen);
void strip_clear(Strip *strip);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Strip, strip_clear)

/* "  regs 96 (+8)"; nothing for an unknown amount. */
void strip_add_metric(Strip *strip, const Metrics sides[SIDE_COUNT], Metric metric);
