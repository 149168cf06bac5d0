/* Every combination of some template arguments, flags and architectures, built and ranked. */
#pragma once

#include "analysis/metric_table.h"
#include "pipeline/result.h"

/* The words may have braces. All of it is copied. */
typedef struct {
    const Request *request;
    char *const *instances; /* in the place of the request's, unless NULL */
    char *const *flags;     /* after the request's; may be NULL */
    const char *arch;       /* likewise in the place of its */
    bool has_arch_first;    /* among the values, ahead of the instances' */
    Launch launch;
} SweepOrder;

typedef struct Variant Variant;

/* One kernel of a variant. Its rivals are the same kernel in the other variants. */
typedef struct SweepRow {
    const Variant *variant;
    const Kernel *kernel;
    char *rivalry;
    Metrics metrics;
    const struct SweepRow *model; /* the same for all rivals that have the same code */
    /* These change as other variants end. */
    const struct SweepRow *same_as; /* the first of those, unless this is */
    bool is_best;                   /* it has rivals, and none beats it */
} SweepRow;

struct Variant {
    char **values;
    GPtrArray *words; /* those that had braces, as it has them */
    char *title;      /* made of those; it improves once the parameters' names are known */
    Request *request;
    bool is_done; /* the rest is set once it is */
    Build *build;
    char *error;
    GPtrArray *rows; /* SweepRow */
};

typedef struct {
    GPtrArray *variants;
    Launch launch;
    GMutex lock; /* hold it to read the variants while they are being built */
    unsigned done;
    bool has_names;
} Sweep;

Sweep *sweep_new(const SweepOrder *order, GError **error);
DECLARE_SHARED(Sweep, sweep)

/* `progress` is called on some thread whenever more are done, with the lock held. */
void sweep_build(Sweep *sweep, GCancellable *cancel, void (*progress)(void *data), void *data);
