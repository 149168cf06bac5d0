/* Puts into words how the instructions of two kernels differ. */
#pragma once

#include "diff/diff.h"

/* OpcodeChange, the largest first. */
GArray *changes_count_opcodes(const Sheet *sheet);
/* Adds what the counts of opcodes do not tell: widths, modifiers, operands and order. */
void changes_describe(KernelDiff *diff, const Sheet *sheet);
