/* The header and the status line, as far as every screen has them, and the panels' titles. */
#pragma once

#include "compare/metric.h"
#include "ui/viewer/viewer.h"

/* Draws the build's state at the right and any message at the left. Returns a pen for what room
 * is left, which is none while there is a message. */
Pen status_begin(const Viewer *viewer, Rect rect);

/* With the gap to the next. A hint that does not fit is left out whole. */
int hint_columns(const char *key, const char *hint);
void hint_paint(Pen *pen, const Viewer *viewer, Action action, const char *hint);
/* The key and the hint of each enabled handler that has one. */
void hints_paint(Pen *pen, const Layer *layer, const Handler *handlers);

/* Pieces of a bar that are measured before they are drawn. */
typedef struct {
    GPtrArray *texts;
    GArray *styles; /* of each text */
    int columns;
} Strip;

void strip_add(Strip *strip, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void strip_paint(const Strip *strip, Pen *pen);
void strip_clear(Strip *strip);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Strip, strip_clear)

/* "  regs 96 (+8)"; nothing for an unknown amount. */
void strip_add_metric(Strip *strip, const Metrics sides[SIDE_COUNT], Metric metric);

/* A list below the panes, with a row for its title. The diagnostics and the console are such. */
typedef struct Panel {
    bool is_open, has_focus;
    bool is_wanted; /* the user opened it */
    Scroll scroll;
} Panel;

void panel_close(Panel *panel);
/* Takes the first row of `rect` for the title, and returns a pen for the rest of that row. */
Pen panel_begin(Panel *panel, Rect *rect, const char *title);
