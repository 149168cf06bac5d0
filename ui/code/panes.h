/* Draws the three panes, each with the form that it holds. */
#pragma once

#include "ui/viewer/viewer.h"

/* `has_focus` is false while the cursor is in the list of diagnostics. */
void paint_panes(const Viewer *viewer, const Layout *layout, const Arrangement *arrangement,
                 bool has_focus);
/* The pane whose tab is at a column of the title row, or PANE_COUNT. */
int pane_with_tab_at(const View *view, const Arrangement *arrangement, int x);
