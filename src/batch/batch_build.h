/* Builds the units of a batch that wait, or takes their summaries from the cache. */
#pragma once

#include "batch/batch.h"

/* Called once a unit has its summary: on some thread, one call at a time. */
typedef void (*BatchProgress)(unsigned index, void *data);

/* At low priority, and as many at once as the pool allows. */
void batch_build(Batch *batch, GCancellable *cancel, BatchProgress progress, void *data);
/* Of one unit. NULL only if cancelled. */
UnitSummary *batch_summarise(const Batch *batch, const BatchUnit *unit, GCancellable *cancel);
