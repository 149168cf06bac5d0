/* The numbers by which kernels are compared, and the words that say how they changed. */
#pragma once

#include "diff/diff.h"

typedef enum {
    METRIC_INSTRUCTIONS,
    METRIC_REGISTERS,
    METRIC_SPILLS,
    METRIC_SHARED,
    METRIC_STACK,
    METRIC_CONSTANT,
    METRIC_COUNT,
} Metric;

/* Each may be UNKNOWN_AMOUNT; all are for a kernel that is not there. */
typedef struct {
    int values[METRIC_COUNT];
} Metrics;

const char *metric_name(Metric metric);
/* Without the constant data, which takes a comparison to find. */
Metrics metrics_of_kernel(const Kernel *kernel);
/* Of a kernel that has been judged. */
Metrics metrics_of_side(const KernelDiff *diff, int side);

/* 0 if either is unknown. */
int metric_change(const Metrics sides[SIDE_COUNT], Metric metric);
/* "1481 (-50)", "32" or "-". */
char *metric_format(const Metrics sides[SIDE_COUNT], Metric metric);

/* The old name, the reasons outside the text, and the change in the mix of opcodes. */
char *kernel_diff_remarks(KernelDiff *diff);
/* The judged kernels that a pattern selects by either name: changed ones first. */
GPtrArray *diff_select(Diff *diff, const char *pattern);
