/* Keeps a diff current for the viewer. A side may be the working tree, which follows every save,
 * or a revision, which follows every commit. */
#pragma once

#include "compare/metric.h"
#include "compare/target.h"
#include "ui/viewer/viewer.h"

/* Makes the sides for the viewer's present request and builds. It is called again when either
 * changes. A side left NULL is, if new, the working tree; if old, nothing. */
typedef void (*SideMaker)(const Viewer *viewer, const char *argument,
                          DiffTarget *sides[SIDE_COUNT]);

typedef struct {
    Layer *owner;
    SideMaker make;
    char *argument;
    void (*updated)(Layer *owner); /* the old diff is still there during the call, as `previous` */

    char *titles[SIDE_COUNT];
    bool is_busy;
    bool is_ahead; /* building the old side while the working tree is not built yet */
    struct Outcome *outcome, *previous; /* NULL at first */
    GCancellable *cancel, *explaining;
    GCancellable *following; /* the look at whether a revision has moved */
    unsigned follow_timer;
    char *asked; /* a revision's last question of trust: it is not put again after every save */
} DiffSession;

typedef struct Outcome {
    DiffTarget *sides[SIDE_COUNT];
    char *error; /* why there is no diff, or NULL */
    char *scope; /* says that other architectures are left out, or NULL */
    Launch launch;
    Diff *diff;
    GPtrArray *kernels; /* KernelDiff, judged, changed ones first */
} Outcome;

void diff_session_start(DiffSession *session, SideMaker make, const char *argument);
/* After the working tree has been built. */
void diff_session_refresh(DiffSession *session);
/* Opens a page with what the change did to one kernel's costs, once those are measured. */
void diff_session_explain(DiffSession *session, const KernelDiff *pair);
void diff_session_clear(DiffSession *session);
