/* One pass from preprocessed text to PTX, cubin and SASS. */
#pragma once

#include "listing/listing.h"
#include "toolchain/planner/plan.h"

/* It owns only its products. */
typedef struct {
    const Recipe *recipe;
    Plan *plan;
    char *toolchain; /* a hash of the commands and the programs */
    GCancellable *cancel;
    GBytes *text; /* preprocessed */

    Products products;
    bool has_failed;          /* the source does not compile; the log says why */
    unsigned shortcuts_taken; /* see shortcuts.h */
} Compilation;
