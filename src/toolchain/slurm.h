/* What GPUs the cluster has, for a login node that has none. */
#pragma once

#include "toolchain/arch.h"

/* An array of Target, the commonest first, from the GPU types in sinfo's output. */
GArray *slurm_targets_in(const char *report);
/* Asks sinfo, with a time limit, and remembers its answer for a day. Empty without Slurm. */
GArray *slurm_targets(void);
