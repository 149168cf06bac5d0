/* The keys that say what the kernel in view costs. */
#pragma once

#include "ui/viewer/viewer.h"

/* For a kernel that has SASS. */
extern const Handler inspect_handlers[];

/* Has live registers counted in the background, if they are shown and not yet known. */
void inspect_count_live_registers(Viewer *viewer);
