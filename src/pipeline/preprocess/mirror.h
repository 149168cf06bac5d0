/* The files of a tree that one build can reach, copied to where a preprocessor can read them.
 * Nothing else of the tree is written, and never a link, so nothing can land outside. */
#pragma once

#include "base/process.h"
#include "pipeline/preprocess/preprocessed.h"

typedef struct Mirror Mirror;

Mirror *mirror_new(Tree *tree, const char *scratch);
void mirror_free(Mirror *mirror);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mirror, mirror_free)

/* Points a preprocessor's command, whose last word is the source, at the mirror, and copies what
 * the source appears to include. */
bool mirror_redirect(Mirror *mirror, GPtrArray *words, GError **error);
/* Makes output read as if the files had been in the working tree, __FILE__ included. */
void mirror_restore_paths(Mirror *mirror, Output *output);
/* Copies what a run shows to be wanted as well, such as a header named by a macro; if anything
 * was, the run must be repeated. Fails if the run read the working tree in place of the tree. */
bool mirror_complete(Mirror *mirror, const Preprocessed *run, bool *has_grown, GError **error);
