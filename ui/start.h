/* Starts the viewer, and wires its screens to the builds. */
#pragma once

#include "ui/viewer/viewer.h"

/* Returns false, before or after using the terminal, if there is nothing to show. If a signal
 * ended it, `signal_number` receives that. */
bool viewer_run(const ViewerOptions *options, int *signal_number, GError **error);
