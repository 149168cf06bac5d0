/* Draws the log screen. */
#pragma once

#include "ui/viewer/viewer.h"

void log_screen_paint(Layer *layer, Rect rect);
