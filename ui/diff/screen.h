/* The diff: a verdict for each kernel, and below it the selected kernel's old and new code. */
#pragma once

#include "ui/diff/session.h"

/* Opens the screen, or turns it to other sides if it is on top. If `kernel` has changed, it is
 * selected; NULL stands for the one in view. `caption` may be NULL. */
void diff_open(Viewer *viewer, const DiffSource *source, const char *caption, const char *kernel);
/* In the view's listing: the kernel that an open diff has selected, or else the view's own. */
const Kernel *diff_kernel_in_view(const Viewer *viewer);
