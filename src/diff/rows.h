/* Two sides laid against each other, row by row. */
#pragma once

#include "diff/align.h"
#include "diff/side.h"

typedef enum {
    ROW_SAME,
    ROW_REGISTERS, /* differs only in registers */
    ROW_ENCODING,  /* the same text with other bits: stalls, barriers and the like */
    ROW_MOVED,     /* on one side only, but the other has it elsewhere */
    ROW_CHANGED,
    ROW_REMOVED,
    ROW_ADDED,
} RowKind;

typedef struct {
    int32_t lines[SIDE_COUNT]; /* or UNMATCHED */
    RowKind kind;
} DiffRow;

typedef struct {
    Side *sides[SIDE_COUNT];
    GArray *rows;                 /* DiffRow */
    uint32_t *row_of[SIDE_COUNT]; /* by line */
    /* Rows of this kind and above are the changes; lesser ones count only if there is no other. */
    RowKind least_change;
} Sheet;

/* Takes the sides. */
Sheet *sheet_new(Side *old_side, Side *new_side);
void sheet_free(Sheet *sheet);

static inline DiffRow *sheet_row(const Sheet *sheet, unsigned index)
{
    return &g_array_index(sheet->rows, DiffRow, index);
}

static inline bool sheet_row_is_change(const Sheet *sheet, unsigned index)
{
    return sheet_row(sheet, index)->kind >= sheet->least_change;
}

/* For each row, whether it lies within `context` rows of a change. */
bool *sheet_unfolded(const Sheet *sheet, unsigned context);
/* The character that marks a row's side in text. */
char row_sign(const DiffRow *row, int side);
bool row_has_same_control(const Sheet *sheet, const DiffRow *row);
