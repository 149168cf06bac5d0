/* Makes the summary of a unit from its builds. */
#pragma once

#include "report/print.h"
#include "report/summary/summary.h"

typedef struct {
    ReportOptions report;
    const GArray *limits;
    const char *pattern; /* that chose the kernels, or NULL; with one, they are not grouped */
    /* For a terminal of this many columns, or 0. Details have no colour without `has_colour`. */
    int columns;
    bool has_colour;
    bool is_one_of_many; /* so it has its JSON, only so many lines, and the unit in its messages */
} SummaryOptions;

/* `sets` are KernelSet, one for each architecture. */
UnitSummary *summarise_sets(const char *file, const GArray *sets, const SummaryOptions *options);
/* One of the built sides may be NULL. `arch_diffs` are theirs. */
UnitSummary *summarise_diff(const char *file, DiffTarget *const sides[SIDE_COUNT],
                            const GPtrArray *arch_diffs, const SummaryOptions *options);
