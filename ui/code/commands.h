/* What the keys of the main screen do to the view. */
#pragma once

#include "ui/viewer/viewer.h"

extern const Handler view_handlers[];
/* For while one of the panes has the focus. */
extern const Handler end_handlers[];

void search_pane(Layer *layer, int direction);
