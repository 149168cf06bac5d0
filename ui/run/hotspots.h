/* A profile in the viewer: laid over the kernel in view, and the keys that lead through it. */
#pragma once

#include "ui/viewer/viewer.h"

extern const Handler hotspot_handlers[];

/* Lays it over the code, and goes to where the most time is spent. */
void hotspots_take_profile(Viewer *viewer, Profile *profile);

typedef void (*HeatContinuation)(Viewer *viewer);
/* True if view_heat has its answer now. A large kernel's is made on another thread; `then`
 * (optional) is called after that, unless the view has turned to other code. */
bool heating_is_done(Viewer *viewer, HeatContinuation then);
