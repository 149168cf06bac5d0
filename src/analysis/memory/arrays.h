/* A kernel's shared arrays, and which of them each instruction goes to. Both come from the PTX. */
#pragma once

#include "listing/kernel.h"

typedef struct {
    char *name;
    uint32_t address; /* if ptxas lays them out in order, as it usually does */
} SharedArray;

typedef struct SharedArrays SharedArrays;

SharedArrays *shared_arrays_new(const Kernel *kernel);
void shared_arrays_free(SharedArrays *arrays);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SharedArrays, shared_arrays_free)

/* NULL if that is not known. */
const SharedArray *shared_array_of(const SharedArrays *arrays, uint32_t instruction);
