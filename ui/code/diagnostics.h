/* The list of errors and warnings below the panes. */
#pragma once

#include "ui/widget/bars.h"

/* For while it has the focus. */
extern const Handler diagnostic_list_handlers[];

/* Opens on a failure, at the first error. It stays for mere warnings only if the user opened it. */
void diagnostic_list_take_build(Panel *list, const Build *build);
void diagnostic_list_toggle(Viewer *viewer);
void diagnostic_list_paint(const Layer *layer, Rect rect);
