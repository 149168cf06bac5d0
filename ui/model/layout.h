/* Where things go on the screen, as a pure function of its size. */
#pragma once

#include "base/idioms.h"

typedef struct {
    int x, y, width, height;
} Rect;

enum { PANE_COUNT = 3, THREE_PANE_WIDTH = 120, TWO_PANE_WIDTH = 80 };

/* Panes are numbered from the left. */
typedef struct {
    int focus;
    int companion; /* the pane shown beside the focused one when only two fit */
    bool hidden[PANE_COUNT];
    int needs[PANE_COUNT];  /* columns; 0 for a pane that takes what is left */
    int extras[PANE_COUNT]; /* added by the user, or taken away */
    bool is_zoomed, has_explanation;
    int panel_rows; /* wanted for the diagnostics, their title included */
} Arrangement;

/* What does not fit has no width or no height. Neighbouring panes are a column apart. */
typedef struct {
    Rect header, status, panel, explanation;
    Rect panes[PANE_COUNT]; /* each begins with a row for its title */
    bool has_tabs;          /* one pane stands for several */
} Layout;

Layout layout_compute(Rect screen, const Arrangement *arrangement);

bool rect_contains(Rect rect, int x, int y);
/* Cuts rows off the top of a rectangle, or with a negative count off its bottom. */
Rect rect_take_rows(Rect *rect, int count);
/* At most so large, in the middle of `outer`. */
Rect rect_centred(Rect outer, int width, int height);
