/* Builds the commits of a history, at low priority and on few processors. */
#pragma once

#include "compare/history.h"
#include "compare/target.h"

/* Blocks until every row has its result, newest first. `progress` is called after each, on some
 * thread, one call at a time. */
void history_build(History *history, GCancellable *cancel, void (*progress)(void *data),
                   void *data);

/* The same ahead of that, for one kernel: rows get provisional results, as far as it can be built
 * alone. */
void history_glimpse(History *history, const Kernel *kernel, GCancellable *cancel,
                     void (*progress)(void *data), void *data);

/* A row's commit or its parent, to be built. NULL for a parent that lacks the file. */
DiffTarget *history_target(const History *history, unsigned row, int side, const Request *request);

/* Interned strings; both are NULL for no kernel. */
typedef struct {
    const char *name, *label;
} KernelName;

KernelName kernel_name_of(const Kernel *kernel);
/* What the newest commit calls a kernel of the working tree's listing, as a diff would pair them.
 * It builds that commit. */
KernelName history_find_kernel(const History *history, Listing *listing, const char *symbol,
                               GCancellable *cancel);
