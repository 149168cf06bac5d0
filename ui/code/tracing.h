/* The keys that follow a register or a barrier through the code. */
#pragma once

#include "ui/viewer/viewer.h"

/* Returns false for any other action. */
bool run_tracing_command(Viewer *viewer, Action action);
