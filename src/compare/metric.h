/* The numbers by which kernels are compared, and the words that say how they changed. */
#pragma once

#include "analysis/occupancy.h"
#include "diff/diff.h"

typedef enum {
    METRIC_INSTRUCTIONS,
    METRIC_REGISTERS,
    METRIC_SPILLS,
    METRIC_SHARED,
    METRIC_STACK,
    METRIC_CONSTANT,
    METRIC_COUNT, /* of those above: the columns of a comparison */
    METRIC_OCCUPANCY = METRIC_COUNT,
    METRIC_SPILL_STORES,
    METRIC_SPILL_LOADS,
    ALL_METRICS,
} Metric;

typedef struct {
    const char *name;     /* in a limit, and over a column */
    const char *json_key; /* NULL if a kernel has no such member */
    const char *brief;    /* in the viewer's header; NULL if it is not there */
    const char *phrase;   /* after the figure in a listing's heading; NULL likewise */
    const char *unit;     /* attached to the figure */
    bool is_bytes;
    bool is_waste; /* any amount of it deserves attention */
} MetricInfo;

const MetricInfo *metric_info(Metric metric);
const char *metric_name(Metric metric);

/* Each may be UNKNOWN_AMOUNT; all are for a kernel that is not there. */
typedef struct {
    int values[ALL_METRICS];
    Bound bounds[ALL_METRICS];
} Metrics;

/* Without the constant data, which takes a comparison to find. Shared memory includes the dynamic
 * part where its size is known. */
Metrics metrics_at_launch(const Kernel *kernel, Launch launch);
/* The same, where the user has given no launch. */
Metrics metrics_of_kernel(const Kernel *kernel);
/* Of a kernel that has been judged. */
Metrics metrics_of_side(const KernelDiff *diff, int side);

/* 0 if either is unknown. */
int metric_change(const Metrics sides[SIDE_COUNT], Metric metric);
/* "32", "≥24", "≤50%" or "-". */
char *metric_figure(const Metrics *metrics, Metric metric);
/* The same, with any change: "1481 (-50)", or between bounds "≥32 (was ≥24)". */
char *metric_format(const Metrics sides[SIDE_COUNT], Metric metric);

/* The old name, the reasons outside the text, and the change in the mix of opcodes. */
char *kernel_diff_remarks(KernelDiff *diff);
/* The judged kernels that a pattern selects by either name: changed ones first. */
GPtrArray *diff_select(Diff *diff, const char *pattern);
