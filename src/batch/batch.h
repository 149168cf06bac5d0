/* The stats or the diff of many units. Only what can differ is built. */
#pragma once

#include "compare/spec.h"
#include "report/summary/summarise.h"

/* All of it is copied. */
typedef struct {
    const Request *request; /* without a file */
    char *const *paths;     /* see units_find */
    const DiffSpec *diff;   /* NULL for stats */
    ReportOptions report;
    char *const *limits;
} BatchOrder;

typedef struct {
    Request *request;
    bool is_diff;
    bool is_partial; /* of some paths, and not the whole project */
    DiffSpec diff;
    SummaryOptions options;
    char **limit_texts;
    GArray *limits;

    char *repository_root; /* NULL if no side is a revision */
    /* They are never built. Each unit has copies, whose revisions stay what they were at first. */
    DiffTarget *sides[SIDE_COUNT];
    GPtrArray *units; /* BatchUnit */
} Batch;

typedef struct {
    char *file;
    bool is_on_side[SIDE_COUNT];
    UnitSummary *summary; /* NULL while it waits; read it with batch_summary */
} BatchUnit;

/* Finds the units, and gives a summary to those that the change does not touch. */
Batch *batch_new(const BatchOrder *order, GCancellable *cancel, GError **error);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* NULL while the unit waits. Any thread may ask. */
UnitSummary *batch_summary(const Batch *batch, unsigned index);
/* Takes the summary. */
void batch_set_summary(Batch *batch, unsigned index, UnitSummary *summary);
/* The indices (unsigned) of the units that wait. */
GArray *batch_waiting(const Batch *batch);
/* Those that there are, in order. */
GPtrArray *batch_summaries(const Batch *batch);

/* The sides of one unit; NULL where a side lacks it. Outside a diff there is only the new one. */
void batch_make_sides(const Batch *batch, const BatchUnit *unit, DiffTarget *sides[SIDE_COUNT]);
