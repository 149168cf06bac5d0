/* What a change did to a kernel's costs, as the analysis sees them. */
#pragma once

#include "analysis/findings.h"
#include "compare/metric.h"
#include "compare/target.h"

/* Each is UNKNOWN_AMOUNT where it is not known. */
typedef struct {
    int peak, block_size, loops;
    Metrics metrics;
    int findings[FINDING_KIND_COUNT];
    unsigned worst_conflict; /* how many ways; 0 for none */
    Mix mix;
} Costs;

/* `analysis` may be NULL. */
Costs costs_of(Analysis *analysis, Launch launch);

/* A few words on each of occupancy, loops and findings, if it changed. The pair keeps them, so
 * the thread that makes a diff can ask first and spare the viewer the analyses. */
const GPtrArray *effects_summary(KernelDiff *pair);
/* The same of what got worse: spills, stack, occupancy, the width of accesses, and findings. */
const GPtrArray *effects_worse(KernelDiff *pair);
/* The launch for which the summaries and the metrics of its pairs are given. */
void effects_set_launch(Diff *diff, Launch launch);

/* The whole account needs live registers, and so a run of nvdisasm for each side. */
typedef struct {
    GHashTable *analyses[SIDE_COUNT]; /* by KernelDiff; none for a side without the kernel */
    Launch launch;
} Effects;

/* `pairs` are KernelDiff. A side may be NULL. */
Effects *effects_measure(DiffTarget *const sides[SIDE_COUNT], const GPtrArray *pairs, Launch launch,
                         GCancellable *cancel);
void effects_free(Effects *effects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Effects, effects_free)
