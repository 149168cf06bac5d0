/* Niceness for a whole thread. */
#pragma once

#include "base/process.h"
#include "base/resources.h"

#include <sys/resource.h>

static inline void priority_lower(void)
{
    setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), BACKGROUND_NICENESS));
}
