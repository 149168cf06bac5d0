/* The event loop: gives keys to the top layer, paints the layers, and lends the terminal. */
#pragma once

#include "ui/viewer/viewer.h"

/* Listens to keys and signals from now until it has run. */
Loop *loop_new(Viewer *viewer);
/* Until no layer is left or a signal comes, whose number is given. False if the viewer gave up. */
bool loop_run(Loop *loop, int *signal_number, GError **error);
/* Once no task is left that could ask for a repaint. */
void loop_free(Loop *loop);
