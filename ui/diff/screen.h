/* The diff: a verdict for each kernel, and below it the selected kernel's old and new code. */
#pragma once

#include "ui/diff/session.h"

/* Opens the screen, or turns it to other sides if it is on top. `caption` may be NULL.
 * `step` (optional) is called for the keys that go to an older (1) or newer (-1) commit. */
void diff_open(Viewer *viewer, SideMaker make, const char *argument, const char *caption,
               void (*step)(Viewer *viewer, int direction));
/* Prefers this kernel when the diff arrives. */
void diff_prefer(Viewer *viewer, const char *name);
