/* A build, and those of its kernels that the user asked for. */
#pragma once

#include "analysis/analysis.h"
#include "pipeline/build.h"

typedef struct {
    Build *build;
    GPtrArray *kernels;
    GPtrArray *analyses; /* one for each kernel; NULL before kernel_set_analyse */
} KernelSet;

/* Live registers cost a run of nvdisasm. */
void kernel_set_analyse(KernelSet *set, Launch launch, bool counts_live_registers);
void kernel_set_clear(KernelSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelSet, kernel_set_clear)

/* An array that owns its KernelSets. */
GArray *kernel_sets_new(void);

/* Its label, then the title of `build`, which is NULL where there is only one. */
char *kernel_title(const Kernel *kernel, const Build *build);
