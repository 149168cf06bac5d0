/* Works out a build's inputs from its preprocessor run. */
#pragma once

#include "build/inputs.h"

/* Notes the state of things before the preprocessor starts, to tell afterwards whether a file
 * changed under it. */
typedef struct Survey Survey;

/* `earlier` (optional) names the files that are likely to have been saved a moment ago. */
Survey *survey_begin(Tree *tree, const char *unit, const Inputs *earlier);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* `is_steady` is false if the run may have seen other content than the inputs record. */
Inputs *survey_finish(Survey *survey, const Recipe *recipe, const Plan *plan,
                      const Preprocessed *run, bool *is_steady);
