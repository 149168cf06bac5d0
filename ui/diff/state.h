/* What the diff screen has selected and unfolded. */
#pragma once

#include "ui/diff/session.h"
#include "ui/model/folds.h"

typedef struct {
    Layer layer;
    DiffSession session;
    char *caption;
    Scroll list;
    bool is_in_code;     /* the focus; otherwise it is in the list */
    bool is_provisional; /* what `folds` shows */
    Form form;
    Folds folds; /* empty while the selected kernel's rows in that form are being made */
    Rect list_rect, code_rect;
} DiffScreen;

void diff_screen_init(DiffScreen *screen);
/* NULL if there are no kernels. */
KernelDiff *diff_screen_selected(const DiffScreen *screen);
/* After the list's cursor or the form has changed. */
void diff_screen_show_selected(Layer *layer);
/* For a key that works on the rows. One that was typed ahead of them waits, and is not lost. */
Folds *diff_screen_rows(DiffScreen *screen);
