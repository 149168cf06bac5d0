/* The ways to choose the other side of a diff. */
#pragma once

#include "ui/viewer/viewer.h"

/* A revision or a range. */
void compare_with_revision(Viewer *viewer, const char *range);
void choose_comparison(Viewer *viewer);
void pin_build(Viewer *viewer);

/* The marked kernel against this one. `variant` is its build, or NULL for the working tree. */
void compare_with_mark(Viewer *viewer, Build *variant, const Kernel *kernel);
