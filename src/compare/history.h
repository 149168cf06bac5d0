/* The commits that touched a file, its headers or its flags, and what each did to each kernel. */
#pragma once

#include "compare/metric.h"
#include "git/commits.h"
#include "toolchain/request.h"

enum { HISTORY_DEFAULT_LIMIT = 100 };

/* What a commit did to one kernel. The strings are interned: every commit has much the same ones,
 * and following a kernel through hundreds of others then compares only pointers. */
typedef struct {
    const char *names[SIDE_COUNT]; /* either may be NULL */
    const char *label, *spellings, *symbol;
    bool has_verdict; /* false where the parent does not compile */
    Verdict verdict;
    Metrics metrics[SIDE_COUNT];
} KernelStep;

/* The new name, or the old one if it was removed. */
const char *kernel_step_name(const KernelStep *step);

typedef struct {
    char *failure;       /* why the commit does not build, or NULL */
    GPtrArray *kernels;  /* KernelStep */
    bool is_provisional; /* it has one kernel, built alone */
    bool needs_trust;    /* the commit or its parent; `failure` then says for what */

    /* NULL if the commit does not build. */
    char *arch;
    GPtrArray *unseen;  /* the names of the architectures that were not compared */
    GPtrArray *caveats; /* see caveats.h */
    char *caveat_text;
} CommitResult;

typedef struct {
    const Commit *commit;
    char *paths[SIDE_COUNT]; /* of the file in the parent (NULL if it is new) and the commit */
    uint64_t versions[SIDE_COUNT];  /* the same for two commits with the same sources */
    CommitResult *result, *glimpse; /* read them with history_result */
} HistoryRow;

typedef struct {
    Request *request;
    GPtrArray *commits;
    GPtrArray *rows;         /* HistoryRow, newest first */
    uint64_t newest_version; /* of the range's end; after a merge, the first row may have another */
    bool is_cut_short;
} History;

History *history_new(const Request *request, const char *range, unsigned limit,
                     GCancellable *cancel, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

const Commit *history_commit(const History *history, unsigned row);
/* NULL until that commit has been built, or glimpsed. Any thread may ask. */
const CommitResult *history_result(const History *history, unsigned row);
/* In whole. */
unsigned history_count_built(const History *history);

/* One kernel through the rows, across renames: an array with a KernelStep or NULL for each. */
GPtrArray *history_trace(const History *history, const char *name, const char *label);
GPtrArray *history_trace_step(const History *history, const KernelStep *step);
/* Each kernel once, as its newest KernelStep. */
GPtrArray *history_kernels(const History *history);
/* A small graph of a trace, oldest first, a character a commit. */
char *history_trend(const GPtrArray *trace, Metric metric);
