/* What the diff screen has selected and unfolded, and how that is drawn. */
#pragma once

#include "ui/diff/session.h"
#include "ui/model/folds.h"

typedef struct {
    DiffSession session; /* first, since it begins with the layer */
    char *caption;
    Scroll list;
    bool is_in_code;     /* the focus; otherwise it is in the list */
    bool is_provisional; /* what `folds` shows */
    Form form;
    Folds folds; /* empty while the selected kernel's rows in that form are being made */
    Rect list_rect, code_rect;
} DiffScreen;

/* NULL if there are no kernels. */
KernelDiff *diff_screen_selected(const DiffScreen *screen);
void diff_screen_paint(Layer *layer, Rect rect);

/* The source line behind one side of a row, or of the nearest row above that has that side. */
const Frame *origin_of(const Sheet *sheet, uint32_t row, int side);
