/* The first stage: runs the preprocessor and learns which files it read and where it looked. */
#pragma once

#include "pipeline/preprocess/preprocessed.h"

void preprocessed_clear(Preprocessed *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preprocessed, preprocessed_clear)

/* The name in a line that says that a header is missing, or NULL. */
char *missing_header(const char *line);

/* A header is included by a file made for that, as it expects to be; so is a unit that
 * instantiations follow. */
bool preprocess_wraps(const Recipe *recipe);

/* A source that does not preprocess is a result, not a failure. */
bool preprocess(const Recipe *recipe, const Plan *plan, Tree *tree, GCancellable *cancel,
                Preprocessed *result, GError **error);
