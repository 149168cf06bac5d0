/* From preprocessed text to PTX, cubin and SASS, by the shortcuts where they serve. */
#pragma once

#include "pipeline/stage/preview.h"

/* Source that does not compile is a result: products with a log and without a cubin. */
bool stages_run(const Job *job, Compilation *compilation, Shortcuts *shortcuts, Preview *preview,
                GError **error);
