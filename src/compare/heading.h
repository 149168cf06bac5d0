/* The words above a comparison: how each side was built, and what was left out. */
#pragma once

#include "compare/target.h"

/* Its architectures, its toolkit, the flags that `other` (optional) lacks, and any caveats. */
char *heading_describe(const DiffTarget *side, const DiffTarget *other);

/* The architectures that either side also has, where only one of each was built. */
GPtrArray *heading_unseen(DiffTarget *const sides[SIDE_COUNT]);
/* A line that says so; NULL if `unseen` is empty or NULL. */
char *heading_scope(const char *arch, const GPtrArray *unseen);
