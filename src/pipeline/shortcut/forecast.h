/* A quick guess at the next preprocessed text. A preprocessor reads the whole unit ahead of the
 * save, and waits with all its macros defined. It is then given the saved file from its last
 * #include on, and what it makes of that is spliced into the last text. The guess can be wrong, so
 * what is made from it is at most provisional until the real preprocessor gives the same bytes. */
#pragma once

#include "pipeline/stage/compilation.h"

typedef struct Forecast Forecast;

/* NULL if there is no way. */
Forecast *forecast_start(const Compilation *compilation);
void forecast_free(Forecast *forecast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forecast, forecast_free)

/* Whether it was started on the compilation's text, and still waits. NULL does not. */
bool forecast_waits_on(const Forecast *forecast, const Compilation *compilation);

/* Until then it may read the unit as it is after the save, and so gives no guess. */
bool forecast_is_ready(const Forecast *forecast);

/* Once: the text for the files as they are now. NULL if it cannot tell, or if the text is as it
 * was. */
GBytes *forecast_finish(Forecast *forecast, GCancellable *cancel);
