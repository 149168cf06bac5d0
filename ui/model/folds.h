/* The rows of one kernel's diff as they are on screen, with unchanged runs folded. Plain data. */
#pragma once

#include "diff/rows.h"
#include "ui/model/scroll.h"

typedef struct {
    uint32_t row;    /* of the sheet */
    uint32_t folded; /* how many rows from there it stands for; 0 if it shows that row */
    int side;        /* in unified form, the one that it shows */
} FoldRow;

typedef struct {
    const Sheet *sheet; /* may be NULL */
    bool is_unified;
    bool *is_open; /* by row of the sheet */
    GArray *rows;  /* FoldRow */
    Scroll scroll;
} Folds;

/* Starts at the first change. */
void folds_set_sheet(Folds *folds, const Sheet *sheet);
void folds_set_unified(Folds *folds, bool is_unified);
void folds_clear(Folds *folds);

/* NULL if there are no rows. */
const FoldRow *folds_cursor(const Folds *folds);
/* Opens the fold under the cursor; false if there is none. */
bool folds_open(Folds *folds);
/* Opens all, or if all are open folds them again. */
void folds_toggle(Folds *folds);
/* Puts the cursor on a row of the sheet, opening its fold. */
void folds_go_to(Folds *folds, uint32_t row);
/* To the start of the next or previous run of changes; false if there is none. */
bool folds_step_change(Folds *folds, int direction);
