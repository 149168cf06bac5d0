/* Turns PTX's .file and .loc directives into frames. */
#pragma once

#include "listing/sources.h"

typedef struct Locations Locations;

Locations *locations_new(Sources *sources);
void locations_free(Locations *locations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Locations, locations_free)

/* All files must be read first, although they come last in a module. */
void locations_read_file(Locations *locations, const char *directive);
/* In the module's order. */
FrameId locations_read_loc(Locations *locations, const char *directive);
