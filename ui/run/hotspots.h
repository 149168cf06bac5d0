/* The keys that lead through a profile. */
#pragma once

#include "ui/viewer/viewer.h"

extern const Handler hotspot_handlers[];

/* Lays it over the code, and goes to where the most time is spent. */
void hotspots_take_profile(Viewer *viewer, Profile *profile);
