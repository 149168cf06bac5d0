/* What the lists below the panes share. Each has a row for its title. */
#pragma once

#include "ui/layout.h"
#include "ui/scroll.h"
#include "ui/terminal.h"

/* Scrolls for the wheel, and moves the cursor to a click. Returns the action that the event
 * stands for: a click follows. */
Action panel_take_mouse(Scroll *scroll, Rect rect, const Event *event);
