/* A line of text being typed, with the usual keys of a shell. */
#pragma once

#include "ui/term/keymap.h"
#include "ui/term/pen.h"

typedef struct {
    GString *text;
    size_t cursor; /* in bytes */
} EditLine;

void editline_init(EditLine *line, const char *text);
void editline_clear(EditLine *line);
/* False for a key that does no editing. */
bool editline_press(EditLine *line, Key key);
/* Draws it, scrolled to keep the cursor in view, and puts the terminal's cursor there. */
void editline_paint(const EditLine *line, Pen *pen);
