/* A page of text to read, such as the help. Lines that do not start with a space are headings. */
#pragma once

#include "ui/viewer/viewer.h"

/* Takes the lines. `yanked` (optional) is what the yank key copies in place of all of them. */
void pager_open(Viewer *viewer, const char *title, GPtrArray *lines, const char *yanked);
