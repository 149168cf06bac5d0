/* A quick guess at the next preprocessed text. A preprocessor is started on the unit's first lines,
 * with the headers that they include, and waits for the rest. The guess can be wrong, so what is
 * made from it is at most provisional until the real preprocessor has given the same bytes. */
#pragma once

#include "pipeline/stage/compilation.h"

typedef struct Forecast Forecast;

/* Gets ready for an edit at `offset` in the compilation's text, or later. NULL if there is no way.
 */
Forecast *forecast_start(const Compilation *compilation, size_t offset);
void forecast_free(Forecast *forecast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forecast, forecast_free)

/* Whether it was started on the same text and offset, and still waits. NULL does not. */
bool forecast_waits_at(const Forecast *forecast, const Compilation *compilation, size_t offset);

/* Once: the text for the files as they are now. NULL if it cannot tell, or if the text is as it
 * was. */
GBytes *forecast_finish(Forecast *forecast, GCancellable *cancel);
