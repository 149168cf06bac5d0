/* Waste that can be read off the code for certain. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/metric_table.h"

typedef enum {
    FINDING_SPILL,
    FINDING_LOCAL_ARRAY,
    FINDING_FP64,
    FINDING_SLOW_PATH,
    FINDING_TRIG_REDUCTION,
    FINDING_GENERIC,
    FINDING_PTXAS_NOTE,
    FINDING_KIND_COUNT,
} FindingKind;

/* The instructions of one kind that come from one source line. */
typedef struct {
    FindingKind kind;
    uint32_t instruction; /* the first of those in the deepest loop, or the call that leads there */
    unsigned count, loop_depth;
    FrameId frame;
    const char *note;     /* ptxas's own words, or NULL */
    const Kernel *callee; /* the function with code of its own that has them, or NULL */
} Finding;

/* Finding, by kind and then the deepest first. `diagnostics` may be NULL, and must outlive them. */
GArray *findings_find(Analysis *analysis, const GPtrArray *diagnostics);
/* Fills in the metrics that need an analysis. A note of ptxas is no finding here. */
void metrics_add_findings(Metrics *metrics, const Listing *listing, const Kernel *kernel);
const char *finding_name(FindingKind kind);
const char *finding_remedy(FindingKind kind);
/* "spill instruction (12 times), some in a loop of depth 2" */
char *finding_describe(const Finding *finding);
