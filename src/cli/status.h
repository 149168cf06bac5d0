/* The exit status, and the messages that go with it. */
#pragma once

#include "compare/limit.h"

typedef enum { EXIT_OK, EXIT_DIFFERENT, EXIT_TROUBLE } ExitStatus;

/* Says why, unless the work was cancelled. */
ExitStatus report_trouble(const GError *error);
/* Says what came of --fail-on. A broken limit outranks one that could not be decided. */
ExitStatus report_limits(const LimitResults *results);
