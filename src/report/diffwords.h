/* The words that describe a diff, for the terminal and the viewer alike. */
#pragma once

#include "compare/effects.h"

#define ASSUMED_FLAGS "today's flags assumed"

/* A side's architectures, its toolkit, the flags that `other` (optional) lacks, and any caveats. */
char *heading_describe(const DiffTarget *side, const DiffTarget *other);
/* A line on the architectures that were not compared; NULL if `unseen` is empty or NULL. */
char *heading_scope(const char *arch, const GPtrArray *unseen);
/* The old name, the reasons outside the text, and the change in the mix of opcodes. */
char *kernel_diff_remarks(KernelDiff *diff);
/* A table of the costs of both sides, as lines. */
GPtrArray *effects_report(Effects *effects, const KernelDiff *pair);
