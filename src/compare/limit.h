/* --fail-on: "spills>0" bounds a value, "registers>+8" and "instructions>+5%" its change. */
#pragma once

#include "compare/metric.h"

/* NULL `texts` give an empty array. */
GArray *limits_parse(char **texts, bool allow_changes, GError **error);

/* Whether any bounds a change; whether any bounds an amount. */
bool limits_have_change(const GArray *limits);
bool limits_have_amount(const GArray *limits);

/* Lines for the user. */
typedef struct {
    GPtrArray *failed;
    GPtrArray *undecided; /* the figure is unknown, or a bound that leaves it open: trouble */
    GPtrArray *skipped;   /* there is no change to measure, as for a new kernel */
} LimitResults;

LimitResults limit_results_new(void);
void limit_results_extend(LimitResults *results, const LimitResults *more);
void limit_results_clear(LimitResults *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LimitResults, limit_results_clear)

/* Of a kernel on its own. */
void limits_check_kernel(const GArray *limits, const char *label, const Metrics *metrics,
                         LimitResults *results);
/* Of a pair that has a new side, among the other pairs of its diff. */
void limits_check_pair(const GArray *limits, const char *label, const Diff *diff,
                       const KernelDiff *pair, LimitResults *results);
