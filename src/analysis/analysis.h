/* What is worked out about one kernel, each part when it is first asked for. It belongs to one
 * thread, and must not outlive the listing. */
#pragma once

#include "analysis/arrows.h"
#include "analysis/dataflow.h"
#include "analysis/estimates.h"
#include "analysis/loops.h"
#include "analysis/mix.h"
#include "listing/listing.h"
#include "listing/resources/usage.h"

typedef struct {
    const Listing *listing;
    const Kernel *kernel;
    Launch launch;   /* for the estimates; set it before they are made */
    uint8_t *spills; /* see spills_find */
    uint8_t *live;   /* live registers by instruction; NULL before live_registers_count */

    Flow *flow;
    Loops *loops;
    Arrows *arrows;
    Chains *chains;
    Estimates *estimates;
    Accesses *sampled; /* for remedies */
} Analysis;

Analysis *analysis_new(const Listing *listing, const Kernel *kernel);
/* Frees the parts that can be worked out again. Those of many kernels take much memory. */
void analysis_trim(Analysis *analysis);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

const Flow *analysis_flow(Analysis *analysis);
const Loops *analysis_loops(Analysis *analysis);
const Arrows *analysis_arrows(Analysis *analysis);
const Chains *analysis_chains(Analysis *analysis);
const Estimates *analysis_estimates(Analysis *analysis);

typedef enum {
    RELATION_DEFINITIONS,
    RELATION_USES,
    RELATION_AWAITED,
    RELATION_TARGETS,
    RELATION_COUNT
} Relation;

/* Instructions (uint32_t, ascending), or NULL where that is not known. */
GArray *analysis_related(Analysis *analysis, uint32_t index, Relation relation);
SpillKind analysis_spill(const Analysis *analysis, uint32_t index);
/* The first instruction with the most live registers, or NO_INSTRUCTION. */
int analysis_peak(const Analysis *analysis);
/* How many those are, or UNKNOWN_AMOUNT. */
int analysis_peak_count(const Analysis *analysis);
/* Where a loop is written. Its first instruction may come from anything in its body. */
FrameId loop_frame(const Analysis *analysis, const CodeLoop *loop);
/* False for an architecture that uses registers in ways that operands.h does not know. */
bool operands_are_known(const Kernel *kernel);
/* Of the whole kernel, or of one loop. */
Mix analysis_mix(Analysis *analysis, const CodeLoop *loop);
void mix_add(Mix *mix, const Instruction *instruction);
