/* All that a report says of one unit, without its listings. It is small enough for the cache to
 * keep a whole project's, and can be made on another node. */
#pragma once

#include "compare/arch_diff.h"
#include "compare/limit.h"
#include "report/kernelset.h"

typedef struct {
    Verdict verdict;           /* in a diff */
    Metrics sides[SIDE_COUNT]; /* outside a diff, only the new one is known */
    unsigned block_size;       /* for the occupancy; 0 if there is none */
    bool lacks_shared_size;
    /* Many instantiations of a template that fared alike are a group, which the first stands for.
     */
    unsigned group_size; /* 1 for a kernel on its own; 0 for the others of a group */
} KernelFigures;

/* No text is NULL. */
typedef struct {
    char *name, *label, *spellings, *symbol;
    char *arch;    /* the title of its build */
    char *family;  /* the name of its template, or "" */
    char *remarks; /* see kernel_diff_remarks */
    char *worse;   /* see effects_worse */
    char *json;    /* its object in the JSON */
    char *details; /* lines: its analysis and its changes, if those were asked for */
    KernelFigures figures;
    const char *file; /* its unit's; only after kernel_summaries_sort */
} KernelSummary;

typedef enum {
    UNIT_WAITING,
    UNIT_UNTOUCHED, /* it reads no file that differs */
    UNIT_SAME_TEXT, /* after preprocessing */
    UNIT_BUILT,
    UNIT_FAILED,
} UnitState;

/* No text is NULL. */
typedef struct {
    UnitState state;
    char *file;
    char *error;
    char *node;                 /* where a launcher had it built, or "" */
    char *headings[SIDE_COUNT]; /* see heading_describe; outside a diff, the caveats */
    char *json_sides[SIDE_COUNT];
    GPtrArray *kernels; /* KernelSummary */
    GPtrArray *notes;
    LimitResults limits;
} UnitSummary;

KernelSummary *kernel_summary_new(void);
UnitSummary *unit_summary_new(const char *file, UnitState state);
DECLARE_SHARED(UnitSummary, unit_summary)
/* The KernelSummary of all those units, in that order. */
GPtrArray *kernel_summaries_sort(const GPtrArray *units, MetricOrder order);

const char *unit_state_name(UnitState state);

#define UNIT_SUMMARY_TYPE "(uaayaaaya(aayay))"
/* Returns a floating value, which only this build of the program can read. */
GVariant *unit_summary_pack(const UnitSummary *unit);
/* NULL if it is not one. */
UnitSummary *unit_summary_unpack(GVariant *packed);
