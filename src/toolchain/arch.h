/* GPU architectures, named as nvcc names them. */
#pragma once

#include "base/error.h"

#define DEFAULT_ARCH "sm_80"

/* The PTX is made for compute_<ptx> and assembled for sm_<sass>. Both are like "90" or "90a". */
typedef struct {
    char ptx[8];
    char sass[8];
} Target;

/* Accepts sm_90a, compute_90a, sm90a, 90a and 9.0a; and compute_75,sm_80 for SASS from older PTX.
 */
bool target_parse(const char *name, Target *target, GError **error);
/* "sm_90a" */
char *target_name(const Target *target);
/* nvcc's flag for it: "-gencode=arch=compute_90,code=sm_90" */
char *target_gencode(const Target *target);
unsigned target_number(const Target *target);
/* The first in an array of Target with the same SASS architecture, or NULL. */
const Target *target_find(const GArray *targets, const Target *wanted);
/* Unless it has the very same. */
void targets_add(GArray *targets, const Target *target);

/* The architecture of this machine's first GPU. False if it has none. */
bool local_gpu_target(Target *target);
