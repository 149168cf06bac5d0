/* What came of --fail-on, for the shell. */
#pragma once

#include "base/jsontext.h"
#include "cli/options.h"
#include "compare/limit.h"

/* Says each line. A broken limit outranks one that could not be decided. */
ExitStatus report_limits(const LimitResults *results);
/* The lines of the limits that were neither broken nor kept. */
json_t *json_unchecked_limits(const LimitResults *results);
