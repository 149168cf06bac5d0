/* The folders and the forced headers that a plan names, as one tree has them at one moment; and
 * the headers that a run may have looked for there, found or not. */
#pragma once

#include "pipeline/preprocess/preprocessed.h"
#include "toolchain/project/includes.h"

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

/* `folder` is where a quoted name is looked for first. A NULL name is a query for any name. */
typedef void (*LookUp)(const char *folder, const Include *include, void *data);

/* Leaves out the toolchain's own #include lines. False if macros make some of the names: the
 * likely ones are then reported, and there may be others. */
bool search_path_each_lookup(const Preprocessed *run, Tree *tree, LookUp look_up, void *data);
