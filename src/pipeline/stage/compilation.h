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
    GBytes *text;  /* preprocessed */
    bool is_alone; /* that text was cut down to one kernel */
    int niceness;
    /* Optional: is told the folder in which the compiler works. */
    void (*compiling_in)(const char *folder, void *listener);
    void *listener;

    Products products;
    bool has_failed;          /* the source does not compile; the log says why */
    bool has_failed_twin;     /* or a warm compiler did not, with its extra text */
    unsigned shortcuts_taken; /* see shortcuts.h */
} Compilation;
