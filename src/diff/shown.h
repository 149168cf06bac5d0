/* One side of a row as people see it, with what differs picked out. */
#pragma once

#include "diff/rows.h"

typedef struct {
    char number[16]; /* an address, a line number, or nothing */
    char *text;      /* readable, valid UTF-8, with no tab or control character */
    bool *marks;     /* for each byte */
} ShownLine;

ShownLine sheet_show(const Sheet *sheet, const DiffRow *row, int side);
void shown_line_clear(ShownLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShownLine, shown_line_clear)
