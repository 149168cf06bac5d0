#include "ui/model/folds.h"

#include <string.h>

enum { CONTEXT_ROWS = 3 };

const FoldRow *folds_cursor(const Folds *folds)
{
    return folds->scroll.count ? &g_array_index(folds->rows, FoldRow, folds->scroll.cursor) : NULL;
}

static void add_open_row(Folds *folds, uint32_t index)
{
    const DiffRow *row = sheet_row(folds->sheet, index);
    bool shows_old = folds->is_unified && row->lines[OLD] != UNMATCHED &&
                     sheet_row_is_change(folds->sheet, index);
    for (int side = shows_old ? OLD : NEW; side <= NEW; side++) {
        FoldRow shown = {index, 0, side};
        if (!folds->is_unified || row->lines[side] != UNMATCHED)
            g_array_append_val(folds->rows, shown);
    }
}

/* Leaves the cursor on `wanted`, or on the fold that has it. */
static void lay_out(Folds *folds, uint32_t wanted)
{
    int cursor = 0, offset = folds->scroll.cursor - folds->scroll.top;
    if (!folds->rows)
        folds->rows = g_array_new(FALSE, FALSE, sizeof(FoldRow));
    g_array_set_size(folds->rows, 0);
    uint32_t count = folds->sheet ? folds->sheet->rows->len : 0;
    for (uint32_t index = 0; index < count;) {
        FoldRow fold = {index, 0, NEW};
        while (index + fold.folded < count && !folds->is_open[index + fold.folded])
            fold.folded++;
        cursor = index <= wanted ? (int)folds->rows->len : cursor;
        /* A fold of one row would save nothing. */
        if (fold.folded > 1)
            g_array_append_val(folds->rows, fold);
        else
            add_open_row(folds, index);
        index += MAX(fold.folded, 1);
    }
    folds->scroll.count = (int)folds->rows->len;
    folds->scroll.top = cursor - offset;
    scroll_to(&folds->scroll, cursor);
}

static void lay_out_in_place(Folds *folds)
{
    lay_out(folds, folds_cursor(folds) ? folds_cursor(folds)->row : 0);
}

void folds_set_sheet(Folds *folds, const Sheet *sheet)
{
    folds->sheet = sheet;
    g_free(folds->is_open);
    folds->is_open = sheet ? sheet_unfolded(sheet, CONTEXT_ROWS) : NULL;
    folds->scroll.cursor = folds->scroll.top = 0;
    lay_out(folds, 0);
    if (sheet && folds->scroll.count && !sheet_row_is_change(sheet, 0))
        folds_step_change(folds, 1);
}

void folds_set_unified(Folds *folds, bool is_unified)
{
    if (folds->is_unified != is_unified) {
        folds->is_unified = is_unified;
        lay_out_in_place(folds);
    }
}

void folds_clear(Folds *folds)
{
    g_free(folds->is_open);
    g_clear_pointer(&folds->rows, g_array_unref);
}

bool folds_open(Folds *folds)
{
    const FoldRow *fold = folds_cursor(folds);
    if (!fold || !fold->folded)
        return false;
    memset(folds->is_open + fold->row, true, fold->folded);
    lay_out_in_place(folds);
    return true;
}

void folds_toggle(Folds *folds)
{
    if (!folds->sheet)
        return;
    unsigned count = folds->sheet->rows->len;
    if (memchr(folds->is_open, false, count)) {
        memset(folds->is_open, true, count);
    } else {
        g_free(folds->is_open);
        folds->is_open = sheet_unfolded(folds->sheet, CONTEXT_ROWS);
    }
    lay_out_in_place(folds);
}

void folds_go_to(Folds *folds, uint32_t row)
{
    for (uint32_t near = row - MIN(row, CONTEXT_ROWS);
         near <= row + CONTEXT_ROWS && near < folds->sheet->rows->len; near++)
        folds->is_open[near] = true;
    lay_out(folds, row);
}

static bool is_change(const Folds *folds, int index)
{
    const FoldRow *row = index >= 0 ? &g_array_index(folds->rows, FoldRow, index) : NULL;
    return row && !row->folded && sheet_row_is_change(folds->sheet, row->row);
}

bool folds_step_change(Folds *folds, int direction)
{
    for (int index = folds->scroll.cursor + direction; index >= 0 && index < folds->scroll.count;
         index += direction) {
        if (is_change(folds, index) && !is_change(folds, index - 1)) {
            folds->scroll.top = index - MIN(folds->scroll.height / 3, 2 * CONTEXT_ROWS);
            scroll_to(&folds->scroll, index);
            return true;
        }
    }
    return false;
}
