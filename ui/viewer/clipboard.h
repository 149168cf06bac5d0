/* The clipboard of the machine the user sits at, reached through the terminal and tmux. */
#pragma once

#include "ui/viewer/viewer.h"

void clipboard_copy(Viewer *viewer, const char *text);
