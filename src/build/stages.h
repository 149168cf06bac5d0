/* From preprocessed text to PTX, cubin and SASS. */
#pragma once

#include "build/job.h"
#include "listing/listing.h"

/* Source that does not compile is a result: products with a log and without a cubin. */
bool stages_run(const Job *job, const Recipe *recipe, const Plan *plan, GBytes *preprocessed,
                Products *products, GError **error);
