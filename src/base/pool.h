/* Runs many slow jobs, such as builds, on a few threads. The whole program shares one bound on
 * those threads, so a job may start more jobs. */
#pragma once

#include "base/error.h"

/* How many jobs run at once. By default, what suits a machine that others use too. */
unsigned pool_limit(void);
/* Before the first job. */
void pool_set_limit(unsigned jobs);

typedef void (*PoolWork)(unsigned index, void *data);

/* Calls `work` for each index below `count`, starting them in order, and returns when all have
 * ended. The calling thread takes part, and does it all if no other can start. Once `cancel`
 * (optional) is cancelled, no more are started. */
void pool_run(unsigned count, PoolWork work, void *data, GCancellable *cancel);
