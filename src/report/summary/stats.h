/* A row of resources for each kernel. */
#pragma once

#include "report/summary/summary.h"

/* The table of one unit, and then any details. With `has_title`, under the unit's path. */
void print_stats(const UnitSummary *unit, bool has_title);
/* Once, after all the units. */
void print_stats_remarks(const GPtrArray *units);
