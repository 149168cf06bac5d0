/* Finds the first commit that breaks a limit, in a logarithmic number of builds. */
#pragma once

#include "compare/history.h"
#include "compare/limit.h"

typedef enum { TRIAL_NONE, TRIAL_GOOD, TRIAL_BAD, TRIAL_SKIPPED } TrialOutcome;

typedef struct {
    TrialOutcome outcome;
    char *reason; /* the broken limit, or why it was skipped; NULL if it is good */
} BisectTrial;

typedef struct {
    const History *history;
    const GArray *limits; /* a change is measured from the start of the history */
    const char *pattern;
    Launch launch;
    GCancellable *cancel;
    /* Optional: called after each build, with how many commits may still be to blame. */
    void (*progress)(unsigned row, const BisectTrial *trial, unsigned left, void *data);
    void *data;
} BisectOrder;

typedef struct {
    BisectTrial *trials; /* by row */
    unsigned row_count;
    int first;        /* the row that is to blame; -1 if the newest commit keeps the limits */
    GArray *suspects; /* unsigned: rows before it that were skipped, and may be to blame instead */
} Bisection;

/* Fails if the newest commit cannot be judged, or the limit was broken before the history. */
bool bisect_run(const BisectOrder *order, Bisection *result, GError **error);
void bisection_clear(Bisection *bisection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bisection, bisection_clear)
