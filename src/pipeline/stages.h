/* From preprocessed text to PTX, cubin and SASS. */
#pragma once

#include "base/process.h"
#include "pipeline/shortcut/shortcuts.h"

/* Source that does not compile is a result: products with a log and without a cubin. */
bool stages_run(Work *work, Shortcuts *shortcuts, GError **error);

/* Takes what the compiler said, and the PTX that it left in a folder. */
bool stages_take_ptx(Work *work, const Output *output, const char *folder, GError **error);
/* Assembles the PTX into the products, with more words for ptxas (or NULL). */
bool stages_assemble(Work *work, const char *const *more, GError **error);
