/* A diff: how its sides were built, a row for each kernel, and then the changes. */
#pragma once

#include "compare/limit.h"
#include "compare/matchup.h"
#include "report/print.h"

void print_diff(DiffTarget *const sides[SIDE_COUNT], const GPtrArray *matchups,
                const LimitResults *limits, const ReportOptions *options);
/* A kernel's label, with its architecture where there are several matchups. */
char *diff_title(const GPtrArray *matchups, const Matchup *matchup, const KernelDiff *pair);
