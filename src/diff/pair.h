/* Decides which kernel of one listing is which of another. */
#pragma once

#include "diff/diff.h"

/* Gives an empty diff its kernels. */
void pair_kernels(Diff *diff);
