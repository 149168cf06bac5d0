/* The metrics of the two sides of a diff, and how they changed. */
#pragma once

#include "analysis/metric_table.h"
#include "diff/diff.h"

/* Of a kernel that has been judged. */
Metrics metrics_of_side(const KernelDiff *diff, int side);

/* The same with those that need an analysis. */
Metrics metrics_of_side_analysed(const KernelDiff *diff, int side);

/* 0 if either is unknown. */
int metric_change(const Metrics sides[SIDE_COUNT], Metric metric);
/* A figure with any change: "1481 (-50)", or between bounds "≥32 (was ≥24)". */
char *metric_format(const Metrics sides[SIDE_COUNT], Metric metric);
