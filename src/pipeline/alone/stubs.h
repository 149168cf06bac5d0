/* cicc writes the host's stubs when its front end is done, long before the PTX. They name every
 * kernel of the unit. */
#pragma once

#include "toolchain/planner/plan.h"

/* Where a compiler that runs in `folder` will write them, or NULL. */
char *stubs_path(const Plan *plan, const char *folder);
/* The symbols, in the order of the PTX. NULL until the file has them all. */
GPtrArray *stubs_read(const char *path);
