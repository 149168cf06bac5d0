/* What each row of a pane holds. Rows outside the pane hold nothing. */
#pragma once

#include "ui/model/view.h"

/* Lists the rows of any form but the source, for the view's kernel and toggles. */
void rows_fill(View *view, Form form);

/* NULL for a label. */
const Instruction *row_instruction(const View *view, int row);
const PtxLine *row_ptx_line(const View *view, int row);
/* Empty for a label and for the source. */
FormLine row_line(const View *view, Form form, int row);
FrameId row_frame(const View *view, Form form, int row);
/* A row's line number or instruction index; a label has that of the instruction after it. */
uint32_t row_index(const View *view, Form form, int row);
/* The row that shows it, else the nearest after. */
int row_of_index(const View *view, Form form, uint32_t index);

/* The text as shown. It may be kept in `buffer`. */
const char *row_text(const View *view, Form form, int row, GString *buffer);
/* How the last rebuild changed the kernel, or NULL; and one of its SASS rows. */
const Sheet *rows_change_marks(const View *view);
RowKind row_change(const View *view, const Sheet *marks, int row);
