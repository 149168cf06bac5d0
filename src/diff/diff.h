/* Two listings compared, kernel by kernel. The work is done on demand, so a diff belongs to one
 * thread at a time. */
#pragma once

#include "analysis/occupancy.h"
#include "diff/footprint.h"
#include "diff/rows.h"

typedef enum {
    VERDICT_IDENTICAL,
    VERDICT_RENAMED_REGISTERS,
    VERDICT_CHANGED,
    VERDICT_ADDED,
    VERDICT_REMOVED,
} Verdict;

typedef struct {
    char *opcode;
    int change;
} OpcodeChange;

typedef struct {
    const Listing *listings[SIDE_COUNT];
    const Kernel *kernels[SIDE_COUNT]; /* either may be NULL */
    bool is_chosen;                    /* the user paired them */
    Sheet *sheets[FORM_LIMIT];         /* by the new listing's forms */

    /* Valid after kernel_diff_judge. */
    Verdict verdict;
    GPtrArray *reasons; /* what changed, besides the counts of opcodes */
    GPtrArray *effects; /* see compare/effects.h */
    GPtrArray *worse;   /* likewise */
    Launch launch;      /* likewise */
    unsigned added, removed, moved;
    Footprint footprints[SIDE_COUNT];
    GArray *opcodes; /* OpcodeChange, the largest first */
} KernelDiff;

typedef struct {
    Listing *listings[SIDE_COUNT];
    GPtrArray *kernels; /* KernelDiff: the new listing's in order, then the removed */
} Diff;

Diff *diff_new(Listing *old_listing, Listing *new_listing);
/* Of just two kernels, one of each listing, whatever their names. */
Diff *diff_of_two(Listing *const listings[SIDE_COUNT], const Kernel *const kernels[SIDE_COUNT]);
void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* The pair that has this kernel on either side, or NULL. */
KernelDiff *diff_find(const Diff *diff, const Kernel *kernel);

/* A quick test: both kernels exist, and their machine code is not the same bytes. */
bool kernel_diff_has_new_code(const KernelDiff *diff);
const Sheet *kernel_diff_sheet(KernelDiff *diff, Form form);
/* The new kernel, or the old one if it was removed. */
const Kernel *kernel_diff_subject(const KernelDiff *diff);
