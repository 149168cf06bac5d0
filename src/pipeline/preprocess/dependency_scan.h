/* Works out a build's inputs from its preprocessor run. */
#pragma once

#include "pipeline/inputs.h"

/* Notes the state of things before the preprocessor starts, to tell afterwards whether a file
 * changed under it. */
typedef struct DependencyScan DependencyScan;

/* `earlier` (optional) names the files that are likely to have been saved a moment ago. */
DependencyScan *dependency_scan_begin(Tree *tree, const char *unit, const Inputs *earlier);
void dependency_scan_free(DependencyScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DependencyScan, dependency_scan_free)

/* `is_steady` is false if the run may have seen other content than the inputs record. */
Inputs *dependency_scan_finish(DependencyScan *scan, const Recipe *recipe, const Plan *plan,
                               const Preprocessed *run, bool *is_steady);
