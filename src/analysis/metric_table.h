/* The numbers that describe a kernel. Text, JSON, the viewer and limits read this one table. */
#pragma once

#include "analysis/occupancy.h"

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
    METRIC_CYCLES, /* of a turn of the main loop; 0 without one */
    METRIC_CONFLICTS,
    METRIC_FINDINGS,
    ALL_METRICS,
} Metric;

#define LOG_METRIC_COUNT (METRIC_SPILLS + 1) /* the first ones are the columns of a log */

/* The outputs that have an order of their own. */
typedef enum { IN_STATS, IN_HEADING, IN_TABLE, METRIC_LIST_COUNT } MetricList;

typedef struct {
    const char *name;     /* in a limit, and over a column */
    const char *json_key; /* NULL if a kernel has no such member */
    const char *log_key;  /* in the JSON of a log; NULL likewise */
    const char *brief;    /* in the viewer's header; NULL if it is not there */
    const char *phrase;   /* after the figure in a listing's heading */
    const char *reason;   /* what a diff says if `resource` differs; NULL if it is no resource */
    const char *unit;     /* attached to the figure */
    Resource resource;
    unsigned positions[METRIC_LIST_COUNT]; /* from 1; 0 where it is not shown */
    bool is_bytes;
    bool is_waste;       /* any amount of it deserves attention */
    bool needs_launch;   /* dynamic shared memory counts towards it */
    bool needs_analysis; /* see metrics_add_analysis */
    bool more_is_better;
} MetricInfo;

const MetricInfo *metric_info(Metric metric);
const char *metric_name(Metric metric);
/* False past the end of the list. */
bool metric_at(MetricList list, unsigned position, Metric *metric);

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
/* The worst first, or with `is_reversed` the best; what is not known comes last. */
int metrics_compare(const Metrics *a, const Metrics *b, Metric metric, bool is_reversed);
/* --sort. All zero, it keeps the order. */
typedef struct {
    bool by_name, by_metric, is_reversed;
    Metric metric;
} MetricOrder;

static inline bool metric_order_is_given(MetricOrder order)
{
    return order.by_name || order.by_metric;
}

/* "registers", "-regs" or "name". */
bool metric_order_parse(const char *text, MetricOrder *order, GError **error);
int metric_order_compare(MetricOrder order, const char *const labels[2],
                         const Metrics *const metrics[2]);

/* "32", "≥24", "≤50%" or "-". */
char *metric_figure(const Metrics *metrics, Metric metric);
