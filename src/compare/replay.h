/* Builds the commits of a history, as a good guest: niced, and on few processors. */
#pragma once

#include "compare/history.h"
#include "compare/target.h"

/* Blocks until every row has its findings, newest first. `progress` is called after each, on some
 * thread, one call at a time. */
void history_replay(History *history, GCancellable *cancel, void (*progress)(void *data),
                    void *data);

/* A row's commit or its parent, to be built. NULL for a parent that lacks the file. */
DiffTarget *history_contender(const History *history, unsigned row, int side,
                              const Request *request);
/* What the newest commit calls a kernel of the working tree's listing, as a diff would pair them.
 * It builds that commit. False if it has no such kernel. */
bool history_find_kernel(const History *history, Listing *listing, const char *symbol,
                         GCancellable *cancel, char **name, char **label);
