/* --fail-on: "spills>0" bounds a value, "registers>+8" and "instructions>+5%" its change. */
#pragma once

#include "compare/metric.h"

/* NULL `texts` give an empty array. */
GArray *limits_parse(char **texts, bool allow_changes, GError **error);
/* Adds a line to `failures` for each limit that the kernel breaks. Fails if a value is unknown. */
bool limits_check(const GArray *limits, const char *label, const Metrics sides[SIDE_COUNT],
                  GPtrArray *failures, GError **error);
