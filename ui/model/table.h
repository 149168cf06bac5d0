/* A table of kernels: its rows, and the lines that sorting, filtering and grouping make of them. */
#pragma once

#include "compare/metric.h"
#include "ui/model/scroll.h"

/* No text is NULL. */
typedef struct {
    char *key; /* stands for the row from one set of rows to the next */
    char *label;
    char *spellings; /* more text for the filter */
    char *place;     /* its file or architecture, or "" */
    char *family;    /* the template that it is grouped under, or "" */
    char *note;
    bool is_bad; /* the note is of an error, or of something that got worse */
    bool is_best, is_marked;
    bool has_verdict;
    Verdict verdict;
    Metrics sides[SIDE_COUNT];
    const void *item; /* for the owner */
} TableRow;

GPtrArray *table_rows_new(void);
/* Its figures are unknown. */
TableRow *table_rows_add(GPtrArray *rows, const char *key, const char *label);

typedef struct {
    const TableRow *row; /* of a heading, the first below it */
    unsigned group_size; /* 0 unless it is the heading of a group */
    bool is_in_group, is_folded;
} TableLine;

/* The columns to sort by: these, then 1 and up for the metrics IN_TABLE. */
enum { SORT_NONE = -1, SORT_LABEL = 0 };

typedef struct {
    GPtrArray *rows;
    GArray *lines; /* TableLine */
    unsigned match_count;
    char *filter;
    int sort;
    bool is_reversed;
    GHashTable *folded;
    Scroll scroll;
} KernelTable;

void kernel_table_init(KernelTable *table);
void kernel_table_clear(KernelTable *table);

/* Takes the rows. The cursor stays on its row, or at the top. */
void kernel_table_set_rows(KernelTable *table, GPtrArray *rows);
/* The cursor goes to the best match. */
void kernel_table_filter(KernelTable *table, const char *text);
/* By the next (1) or previous (-1) column, the worst first; with 0, the other way round. */
void kernel_table_sort(KernelTable *table, int direction);
void kernel_table_select(KernelTable *table, const char *key);
/* Of the group whose heading has the cursor. */
void kernel_table_toggle_fold(KernelTable *table);

/* NULL if there are no lines. */
const TableLine *kernel_table_line(const KernelTable *table);
/* NULL on a heading too. */
const TableRow *kernel_table_row(const KernelTable *table);
