/* Shows the kernel in view while the whole unit is still being built, and any other that the user
 * turns to. It has a thread of its own, which the building thread tells of its progress. The whole
 * listing follows, and replaces all that was shown. */
#pragma once

#include "pipeline/result.h"
#include "pipeline/shortcut/shortcuts.h"

typedef struct Preview Preview;

/* NULL if nobody is watching. The other functions then do nothing. */
Preview *preview_start(const Job *job, const Build *build, const Compilation *whole,
                       Shortcuts *shortcuts);
/* Cuts it short. No preview arrives afterwards. */
void preview_free(Preview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Preview, preview_free)

/* A forecast has no `inputs`: what is made of it is replaced if the real text is another. */
void preview_take_text(Preview *preview, GBytes *text, Inputs *inputs);
/* For Compilation.compiling_in. */
void preview_take_folder(const char *folder, void *data);
void preview_take_ptx(Preview *preview, GBytes *ptx);
