/* The words above a comparison: how each side was built, and what was left out. */
#pragma once

#include "compare/contender.h"

/* Its architectures, its toolkit, the flags that `other` (optional) lacks, and any caveats. */
char *heading_describe(const Contender *side, const Contender *other);

/* The architectures that either side also has, where only one of each was built. */
GPtrArray *heading_unseen(Contender *const sides[SIDE_COUNT]);
/* A line that says so; NULL if `unseen` is empty or NULL. */
char *heading_scope(const char *arch, const GPtrArray *unseen);
