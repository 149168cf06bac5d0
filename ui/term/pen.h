/* Draws a row of the screen from left to right. Whatever it is given stays text: control
 * characters are spelt out, and nothing is drawn past the row's end. A figure that would be cut
 * there is left out whole. */
#pragma once

#include "ui/model/layout.h"
#include "ui/term/theme.h"

/* With `ascii`, every other character is replaced by the nearest look-alike. */
void pen_configure(const Theme *theme, bool ascii);

typedef struct {
    int x, y, end;
    Style ground; /* of the whole row */
    int skip;     /* columns to leave out first, when scrolled sideways */
    int column;   /* within the text, for tab stops */
} Pen;

/* Clears a row of a rectangle. A row outside it gives a pen that draws nothing. */
Pen pen_begin(Rect rect, int row, Style ground);
void pen_text(Pen *pen, Style style, const char *text);
void pen_printf(Pen *pen, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Text with a style for each byte, scrolled `left` columns. Bytes for which `marks` (optional) is
 * true get `mark_style` on top. */
void pen_code(Pen *pen, const char *text, const uint8_t *styles, const bool *marks,
              Style mark_style, int left);
/* Repeats a glyph to the end of the row. */
void pen_fill(Pen *pen, Style style, const char *glyph);
/* Takes up to so many columns off the end of the row, for another pen. */
Pen pen_split_right(Pen *pen, int columns);
/* The same from the beginning of what is left. */
Pen pen_split_left(Pen *pen, int columns);

int text_columns(const char *text);
/* Adds rows of at most so many columns, broken at spaces; all but the first begin with `indent`. */
void wrap_text(GPtrArray *rows, const char *text, int columns, const char *indent);
/* Wrapped, from the second row on. */
void draw_paragraph(Rect rect, Style style, const char *text);
/* Draws a frame with a title, and returns the cleared room inside. */
Rect draw_frame(Rect rect, const char *title);
