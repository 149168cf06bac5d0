/* How wide each pane's code is. */
#pragma once

#include "ui/model/view.h"

/* The columns that hold nearly every line of a form; 0 for the source. It changes only with the
 * kernel and with what is shown, so the panes stay put while the cursor moves. */
int pane_need(const View *view, Form form);
