/* Whether a kernel changed. In doubt it did: a false "identical" is the worst fault. */
#pragma once

#include "diff/diff.h"

/* Fills in the verdict and the counts, once. Both sides must have SASS. */
void kernel_diff_judge(KernelDiff *diff);
const char *verdict_name(Verdict verdict);
