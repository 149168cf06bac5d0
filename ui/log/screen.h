/* The history: what each commit did to one kernel, filled in as the commits are built. */
#pragma once

#include "ui/viewer/viewer.h"

void log_open(Viewer *viewer);
