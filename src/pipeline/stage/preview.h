/* Shows what there is while ptxas is still at work on the whole module: first the PTX, then the
 * SASS of the kernel in view. The real listing follows and replaces both. */
#pragma once

#include "pipeline/result.h"
#include "pipeline/shortcut/shortcuts.h"

typedef struct Preview Preview;

/* NULL if nobody is watching. */
Preview *preview_start(const Job *job, const Build *build, const Compilation *compilation,
                       Shortcuts *shortcuts);
/* Cuts it short. No preview arrives afterwards. */
void preview_free(Preview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Preview, preview_free)
