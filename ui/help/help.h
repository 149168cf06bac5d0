/* The help of the screen on top: its guide, and then every key that works there. */
#pragma once

#include "ui/viewer/viewer.h"

void help_open(Viewer *viewer);
