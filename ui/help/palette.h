/* Finds any command of the screen on top by a few letters, or goes to a line or an address. */
#pragma once

#include "ui/viewer/viewer.h"

void palette_open(Viewer *viewer);
