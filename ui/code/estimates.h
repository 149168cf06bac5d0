/* What the accesses and loops of the kernel in view cost, and the keys that show it. */
#pragma once

#include "ui/viewer/viewer.h"

/* For a kernel that has SASS. */
extern const Handler estimate_handlers[];

/* Has them worked out on another thread, unless they are for the present launch. */
void estimates_start(Viewer *viewer);
/* False if they are still on their way; `retry` is then called once they have come. */
bool estimates_are_ready(Viewer *viewer, void (*retry)(Viewer *viewer));

/* The access that goes with the cursor, a wasteful one first; or NULL. It starts no work. */
const MemoryAccess *access_at_cursor(const View *view);
/* Likewise the innermost loop. */
const CodeLoop *loop_at_cursor(const View *view);
