/* Bisecting from the history's screen. */
#pragma once

#include "ui/viewer/viewer.h"

/* Asks for a limit, and puts the cursor on the first commit at which the kernel breaks it. */
void log_ask_bisect(Viewer *viewer);
