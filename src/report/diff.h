/* A diff: how its sides were built, a row for each kernel, and then the changes. */
#pragma once

#include "compare/arch_diff.h"
#include "compare/limit.h"
#include "report/print.h"

void print_diff(DiffTarget *const sides[SIDE_COUNT], const GPtrArray *arch_diffs,
                const LimitResults *limits, const ReportOptions *options);
/* A kernel's label, with its architecture where there are several. */
char *diff_title(const GPtrArray *arch_diffs, const ArchDiff *arch_diff, const KernelDiff *pair);
