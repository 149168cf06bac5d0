/* The ways to choose the other side of a diff. */
#pragma once

#include "compare/spec.h"
#include "ui/viewer/viewer.h"

/* A revision or a range. */
void compare_with_revision(Viewer *viewer, const char *range);
/* What the command line asked for. `kernel` is the one to select, or NULL. */
void compare_as_specified(Viewer *viewer, const DiffSpec *spec, const char *kernel);
void choose_comparison(Viewer *viewer);
void pin_build(Viewer *viewer);
