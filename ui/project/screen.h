/* The diff of a whole project: a table of the kernels that changed, filled in as units are built.
 */
#pragma once

#include "ui/viewer/viewer.h"

/* For the viewer's options. */
void project_open(Viewer *viewer);
