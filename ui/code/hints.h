/* The few keys that matter at the cursor, for the foot of the main screen. */
#pragma once

#include "ui/viewer/viewer.h"

/* As many as fit, at the right. */
void paint_hints(const Viewer *viewer, Pen *pen);
