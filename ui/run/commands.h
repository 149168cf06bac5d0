/* The keys that run, check, profile and debug the program. One trial goes on at a time. */
#pragma once

#include "ui/viewer/viewer.h"

/* Returns false for any other action. */
bool run_trial_command(Layer *layer, Action action);
/* Ends the trial that is going on, and forgets the last. */
void trials_reset(Viewer *viewer);
