/* Hands the terminal to $VISUAL or $EDITOR. */
#pragma once

#include "ui/viewer/viewer.h"

/* Opens the user's editor at a line of `shown`, which may be older than the file. */
void editor_open(Viewer *viewer, const char *path, const Text *shown, unsigned line);
