/* One kernel compared ahead of the whole builds, from sides that were built alone. What comes of it
 * is provisional: it is for the viewer, under that label, and for nothing else. */
#pragma once

#include "compare/target.h"

/* Whether the whole builds of such a unit are worth getting ahead of. `last` may be NULL. */
bool glimpse_pays(const Listing *listing, const Build *last);

/* For a preview of the working tree. */
DiffTarget *glimpse_target(Listing *preview, Recipe *recipe);
/* Whether each side that exists has been built, and one of them alone. */
bool glimpse_is_provisional(DiffTarget *const sides[SIDE_COUNT]);
/* That kernel in the diff of such sides, judged. NULL if they do not have its code. */
KernelDiff *glimpse_find(const Diff *diff, DiffTarget *const sides[SIDE_COUNT], const char *symbol);
