/* The JSON of stats and diff for many units. */
#pragma once

#include "base/jsontext.h"
#include "report/summary/summary.h"

/* Takes `head`, which has the members that come ahead of "units" and "kernels". */
void json_print_units(json_t *head, const GPtrArray *units, MetricOrder order);
/* The same without the list of units. */
void json_print_kernels(json_t *head, const GPtrArray *units, MetricOrder order);
