/* A question in the status line, and the line of text that answers it. */
#pragma once

#include "ui/viewer/viewer.h"

/* `asker` is the layer that opened the prompt. */
typedef void (*PromptAnswer)(Layer *asker, const char *text);

void prompt_open(Layer *asker, const char *label, const char *text, PromptAnswer answer);

/* A line of text being typed, with the usual keys of a shell. */
typedef struct {
    GString *text; /* for the owner to free */
    size_t cursor; /* in bytes */
} EditLine;

void editline_init(EditLine *line, const char *text);
/* False for a key that does no editing. */
bool editline_press(EditLine *line, Key key);
/* Draws it, scrolled to keep the cursor in view, and puts the terminal's cursor there. */
void editline_paint(const EditLine *line, Pen *pen);
