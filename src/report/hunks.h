/* A kernel's changes as text: side by side on a wide terminal, else unified. */
#pragma once

#include "compare/metric.h"
#include "report/print.h"

/* Prints nothing for a kernel that is the same in this form, or on one side only. */
void print_hunks(FILE *stream, KernelDiff *pair, const char *label, Form form, int columns);

Ink verdict_ink(Verdict verdict);
Ink change_ink(int change);
/* A cell for each of the first `count` metrics. */
void table_add_metrics(Table *table, const Metrics sides[SIDE_COUNT], Metric count);
