/* Keeps a diff current for the viewer. A side may be the working tree, which follows every save,
 * or a revision, which follows every commit. */
#pragma once

#include "compare/metric.h"
#include "ui/viewer/viewer.h"

/* Two sides, built and compared: all that the diff screen shows of them. Tasks share it. */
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

DECLARE_SHARED(DiffResult, diff_result)
/* Slow, on any thread. Lines up a kernel in every form, and returns its remarks. */
char *diff_result_prepare(DiffResult *result, KernelDiff *pair);
/* The index of the kernel with that name or label (optional), or else 0. */
int diff_result_find(const DiffResult *result, const char *name, bool only_if_changed);

/* Where the sides come from. They are made anew whenever the request or the build changes. */
typedef struct {
    DiffSpec spec;
    /* Optional, in place of `spec`. A side left NULL is, if new, the working tree; if old, nothing.
     */
    void (*make)(const Viewer *viewer, void *data, DiffTarget *sides[SIDE_COUNT]);
    /* Optional: goes to an older (1) or newer (-1) commit. */
    void (*step)(void *data, int direction);
    void *data;
} DiffSource;

typedef struct {
    Layer layer;
    void (*updated)(Layer *layer);  /* there is a new result */
    void (*prepared)(Layer *layer); /* a kernel of it has its remarks, and rows in every form */
    DiffSource source;
    char *kernel; /* the name of the one in view, which a new result has prepared; or NULL */

    char *titles[SIDE_COUNT];
    DiffResult *result; /* NULL at first */
    bool is_busy;
    bool is_turning; /* to another source: the result is not of these sides */
    bool is_ahead;   /* building the old side while the working tree is not built yet */
    GCancellable *building, *glimpsing, *preparing, *explaining;
    GCancellable *following; /* the look at whether a revision has moved */
    gint64 glimpsed_at;      /* when the working tree's build began that was last glimpsed, or 0 */
    unsigned follow_timer;
    char *asked; /* a revision's last question of trust: it is not put again after every save */
} DiffSession;

void diff_session_start(DiffSession *session, const DiffSource *source);
/* After the working tree has been built. */
void diff_session_refresh(Layer *layer);
/* Shows the kernel in view ahead of the whole builds, if that pays and can be done now. */
void diff_session_glimpse(Layer *layer);
/* That kernel in the view's listing, or NULL. */
const Kernel *diff_session_kernel(const DiffSession *session);
void diff_session_prepare(DiffSession *session, KernelDiff *pair);
/* Opens a page with what the change did to one kernel's costs, once those are measured. */
void diff_session_explain(DiffSession *session, KernelDiff *pair);
void diff_session_clear(DiffSession *session);
