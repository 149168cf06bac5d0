/* The folders and the forced headers that a plan names, as one tree has them at one moment. */
#pragma once

#include "pipeline/preprocess/preprocessed.h"

/* The plan's preprocessor command for use in `scratch`, word for word, but with the links in its
 * folders and forced headers followed. */
GPtrArray *search_path_command(const Recipe *recipe, const Plan *plan, Tree *tree,
                               const char *scratch);
/* What the plan's word at `index` is in that command, if it is the value of such an option; else
 * NULL. `folder` (optional) receives the folder whose links were followed. */
char *search_path_value(const Recipe *recipe, const Plan *plan, Tree *tree, unsigned index,
                        char **folder);
/* Fills in the run's `toolchain_folders`. */
void search_path_classify(Preprocessed *run, const Plan *plan, const Tree *tree);
/* Whether a path is below one of those. */
bool search_path_in_toolchain(const Preprocessed *run, const char *path);
