/* A sweep: a table of variants, filled in as they are built, and built again on every save. */
#pragma once

#include "ui/viewer/viewer.h"

/* `text` is instantiations, separated by semicolons, and then flags. */
void sweep_open(Viewer *viewer, const char *text);
