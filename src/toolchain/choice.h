/* Chooses the architecture. */
#pragma once

#include "toolchain/recipe.h"

/* The user's choice, else the flags, the settings, the local GPU, Slurm and the default. Where the
 * flags (or a built file) name several, the later ones choose among those. */
bool choose_target(Recipe *recipe, const char *chosen, const char *from_settings, GError **error);
/* A word or two, like "local GPU"; NULL for an architecture that the user chose. */
const char *arch_origin_name(ArchOrigin origin);
