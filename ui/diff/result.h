/* Two sides, built and compared: all that the diff screen shows of them. Tasks share it. */
#pragma once

#include "compare/metric.h"
#include "compare/target.h"

typedef struct {
    DiffTarget *sides[SIDE_COUNT];
    char *error;         /* why there is no diff, or NULL */
    char *scope;         /* says that other architectures are left out, or NULL */
    char *built_with;    /* each side's architecture, toolkit and flags */
    bool is_provisional; /* of one kernel; see compare/glimpse.h */
    Diff *diff;
    GPtrArray *kernels;  /* KernelDiff, judged, changed ones first */
    GHashTable *remarks; /* by KernelDiff, for those that are prepared; the viewer's thread's */
    GMutex lock;         /* for the work that a KernelDiff does on demand */
} DiffResult;

DiffResult *diff_result_new(void);
DECLARE_SHARED(DiffResult, diff_result)

/* Slow. For sides that are built. With a symbol, the result is provisional and has at most that
 * kernel. */
void diff_result_compare(DiffResult *result, Launch launch, const char *symbol);
/* Slow, on any thread. Lines up a kernel in every form, and returns its remarks. */
char *diff_result_prepare(DiffResult *result, KernelDiff *pair);
/* The index of the kernel with that name or label (optional), or else 0. */
int diff_result_find(const DiffResult *result, const char *name, bool only_if_changed);
