/* A cursor in a list of rows, and the window onto them. */
#pragma once

#include "ui/model/actions.h"

#include <stdbool.h>

typedef struct {
    int count, height;
    int cursor, top, left;
} Scroll;

/* Each of these keeps the cursor on a row and in view. */
void scroll_to(Scroll *scroll, int row);
/* For a jump: a row that is out of view ends up a third of the way down. */
void scroll_jump(Scroll *scroll, int row);
/* Moves the window, dragging the cursor along only if it must. */
void scroll_window(Scroll *scroll, int rows);
/* Returns false for an action that is no movement. `count` is the number typed, or 0. */
bool scroll_act(Scroll *scroll, Action action, int count);

bool scroll_shows(const Scroll *scroll, int row);
/* The row after the last in view. */
int scroll_end(const Scroll *scroll);
