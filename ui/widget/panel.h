/* What the lists below the panes share. Each has a row for its title. */
#pragma once

#include "ui/model/layout.h"
#include "ui/model/scroll.h"
#include "ui/term/terminal.h"

/* Scrolls for the wheel, and moves the cursor to a click. Returns the action that the event
 * stands for: a click follows. */
Action panel_take_mouse(Scroll *scroll, Rect rect, const Event *event);
