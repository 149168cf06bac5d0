/* The analysis of the kernel in view, as the panes need it. It is replaced with the kernel, and
 * its parts are made when first painted. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/dataflow.h"
#include "analysis/occupancy.h"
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
/* For when there are other faults or another profile. */
void insight_forget_runs(Insight *insight);
/* The most registers alive in a source line's code, or 0. */
unsigned insight_line_peak(Insight *insight, uint32_t file, uint32_t line);
