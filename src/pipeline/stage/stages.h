/* From preprocessed text to PTX, cubin and SASS, by the shortcuts where they serve. */
#pragma once

#include "pipeline/result.h"
#include "pipeline/shortcut/shortcuts.h"

/* Source that does not compile is a result: products with a log and without a cubin. */
bool stages_run(const Job *job, const Build *build, Compilation *compilation, Shortcuts *shortcuts,
                GError **error);
