/* The keys that lead through a profile. */
#pragma once

#include "ui/viewer/viewer.h"

/* Lays it over the code, and goes to where the most time is spent. */
void hotspots_take_profile(Viewer *viewer, Profile *profile);
/* Returns false for any other action. */
bool run_hotspot_command(Viewer *viewer, Action action);
