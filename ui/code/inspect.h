/* The keys that say what the kernel in view costs. */
#pragma once

#include "ui/viewer/viewer.h"

/* Returns false for any other action. */
bool run_inspect_command(Layer *layer, Action action);
/* Has live registers counted in the background, if they are shown and not yet known. */
void inspect_keep_measured(Layer *layer);
