/* Draws the source, PTX and SASS panes. */
#pragma once

#include "ui/viewer/viewer.h"

/* `has_focus` is false while the cursor is in the list of diagnostics. */
void paint_panes(const Viewer *viewer, const Layout *layout, const Arrangement *arrangement,
                 bool has_focus);
/* The pane whose tab is at a column of the title row, or FORM_COUNT. */
Form pane_tab_at(const Arrangement *arrangement, int x);
