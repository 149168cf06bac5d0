/* A list below the panes, with a row for its title. The diagnostics and the console are such. */
#pragma once

#include "ui/viewer/viewer.h"

typedef struct Panel {
    bool is_open, has_focus;
    bool is_wanted; /* the user opened it */
    Scroll scroll;
} Panel;

void panel_close(Panel *panel);
/* Takes the first row of `rect` for the title, and returns a pen for the rest of that row. */
Pen panel_begin(Panel *panel, Rect *rect, const char *title);
