/* Lays the profile over the kernel in view. For a large kernel that takes longer than a frame, and
 * is done on another thread. */
#pragma once

#include "ui/viewer/viewer.h"

typedef void (*HeatContinuation)(Viewer *viewer);

/* True if view_heat has its answer now. Else `then` (optional) is called once it has, unless the
 * view has turned to other code by then. */
bool heating_is_done(Viewer *viewer, HeatContinuation then);
/* For a new profile: turns to its hottest kernel if it lacks the one in view. */
void heating_start_over(Viewer *viewer, HeatContinuation then);
