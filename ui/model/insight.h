/* The analysis of the kernel in view, as the panes need it. It is replaced with the kernel, and
 * its parts are made when first painted. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/dataflow.h"
#include "analysis/metric_table.h"
#include "analysis/occupancy.h"
#include "diff/diff.h"
#include "diff/side.h"
#include "run/heat.h"

/* A pass over so many takes a few milliseconds. Done at once, it keeps its order among the keys;
 * a larger kernel's is left to another thread. */
enum { INSTRUCTIONS_AT_ONCE = 4000 };

/* A register picked out of a line. */
typedef struct {
    char *name; /* NULL if there is none */
    Form form;
    uint32_t index;   /* of the instruction or the PTX line */
    unsigned ordinal; /* among that line's registers */
    RegisterUse use;  /* in SASS */
} Traced;

typedef struct {
    Analysis *analysis;
    Traced traced;
    bool is_measuring; /* its live registers have been asked for */
    bool is_heating;   /* and its heat */

    GHashTable *spills, *faults, *peaks; /* by place; see insight.c */
    Heat *heat;
    /* Another thread gives the analysis its estimates. Until then they must not be painted. */
    bool is_estimating, has_metrics;
    Metrics metrics[SIDE_COUNT]; /* of the build before, and of this one */
    GHashTable *conflicts, *sectors;
    GHashTable *chain; /* the places of a loop's critical chain, if one is lit */
} Insight;

Insight *insight_new(const Listing *listing, const Kernel *kernel);
void insight_free(Insight *insight);

/* The launch that the user gave, completed by the profile. */
Launch insight_launch(const Insight *insight, Launch given);
/* For a source line, a PTX line or an instruction: -1 if it has no spill, else the depth of the
 * deepest loop with one. `file` counts only for the source. */
int insight_spill_depth(Insight *insight, Form form, uint32_t file, uint32_t index);
/* The same for whether a check found a fault there. */
bool insight_has_fault(Insight *insight, const GPtrArray *faults, Form form, uint32_t file,
                       uint32_t index);
/* The same for the worst wasteful access: the ways of a conflict, or the sectors. 0 for none. */
unsigned insight_waste(Insight *insight, bool is_shared, Form form, uint32_t file, uint32_t index);
/* Takes them, for that launch. */
void insight_set_estimates(Insight *insight, Estimates *estimates, Launch launch);
/* Instructions (uint32_t); NULL puts it out. */
void insight_light_chain(Insight *insight, const GArray *chain);
bool insight_is_on_chain(const Insight *insight, Form form, uint32_t file, uint32_t index);
/* For when there are other faults or another profile. */
void insight_forget_runs(Insight *insight);
/* The most registers alive in a source line's code, or 0. */
unsigned insight_line_peak(Insight *insight, uint32_t file, uint32_t line);
