/* Two built sides, compared architecture by architecture. */
#pragma once

#include "compare/effects.h"

typedef struct {
    const char *arch;              /* the new side's, where it has a build */
    DiffTarget *sides[SIDE_COUNT]; /* each of one build; NULL for a side without the architecture */
    Diff *diff;
    GPtrArray *kernels; /* KernelDiff: those that the pattern selects, judged */
    Effects *effects;   /* NULL until the caller measures them */
} ArchDiff;

/* The new side's, or the old one's if only that has the architecture. */
const Build *arch_diff_build(const ArchDiff *arch_diff);

/* The judged kernels that a pattern selects by either name: changed ones first. */
GPtrArray *diff_select_kernels(Diff *diff, const char *pattern);

/* An array of ArchDiff: the new side's architectures, then those that only the old side has.
 * One side may be NULL. */
GPtrArray *arch_diffs_new(DiffTarget *const sides[SIDE_COUNT], const char *pattern, Launch launch);
/* The first of the patterns, one on each line, that selects no kernel of any; or NULL. */
char *arch_diffs_find_unmatched(const GPtrArray *arch_diffs, const char *patterns);
