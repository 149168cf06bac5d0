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
    FINDING_BANK_CONFLICT,
    FINDING_UNCOALESCED,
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
    AccessCount access;   /* the least that the instruction takes, if it is about that */
    const Kernel *callee; /* the function with code of its own that has them, or NULL */
} Finding;

/* Finding, by kind and then the deepest first. `diagnostics` may be NULL, and must outlive them. */
GArray *findings_find(Analysis *analysis, const GPtrArray *diagnostics);
/* Fills in the metrics that need an analysis. A note of ptxas is no finding here. */
void metrics_add_analysis(Metrics *metrics, Analysis *analysis);
/* All the metrics but the constant data. `kernel` may be NULL. */
Metrics metrics_with_analysis(const Listing *listing, const Kernel *kernel, Launch launch);
const char *finding_name(FindingKind kind);
/* For a bank conflict, this follows the addresses again. */
char *finding_remedy(Analysis *analysis, const Finding *finding);
/* "spill instruction (12 times), some in a loop of depth 2" */
char *finding_describe(const Finding *finding);
