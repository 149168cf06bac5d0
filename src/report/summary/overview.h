/* A diff of one unit or many, as the rows that its text and its Markdown both have. */
#pragma once

#include "report/summary/summary.h"

typedef struct {
    const char *titles[SIDE_COUNT];
    bool assumes_flags[SIDE_COUNT];
    const GPtrArray *units; /* UnitSummary */
    bool has_many;          /* the user asked for a project, even if that has one unit */
} Overview;

/* A kernel, or a group of them. */
typedef struct {
    const UnitSummary *unit;
    const KernelSummary *kernel; /* the first */
    char *label;
    char *figures[METRIC_COUNT]; /* "96 (+8)"; of a group, the range of changes: "-2..+8" */
    int changes[METRIC_COUNT];   /* for the colour */
} OverviewRow;

/* An array of OverviewRow, without the identical kernels unless one file has only a few. */
GArray *overview_rows(const Overview *overview);
bool overview_has_several_archs(const Overview *overview);
/* Like "sm_90, CUDA 13.0": what all built units have on that side, or else the first one's. */
char *overview_heading(const Overview *overview, int side);
/* A line for each row that got worse, the spills first. */
GPtrArray *overview_worse(const Overview *overview, const GArray *rows);
/* The kernels and units that have no row; "" if there are none. */
char *overview_tally(const Overview *overview);
/* The first line of a failed unit's error. */
char *unit_error_line(const UnitSummary *unit);
