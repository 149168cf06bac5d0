/* The terminal: taking it over, reading from it, and always giving it back. */
#pragma once

#include "ui/model/layout.h"
#include "ui/term/keymap.h"

typedef enum { EVENT_KEY, EVENT_CLICK, EVENT_DOUBLE_CLICK, EVENT_WHEEL } EventKind;

typedef struct {
    EventKind kind;
    Key key;
    int x, y;
    int rows; /* that the wheel scrolls by */

    /* What a key means; filled in by the viewer. */
    Action action;
} Event;

bool terminal_check(GError **error);
bool terminal_start(bool with_mouse, bool is_link_slow, GError **error);
void terminal_stop(void);

/* False when no more input is waiting. */
bool terminal_read(Event *event);
/* Takes note of a new size. */
void terminal_resize(void);
Rect terminal_screen(void);
/* 0 under NO_COLOR. */
int terminal_colours(void);

/* Sends what was drawn, with the cursor hidden unless it was placed since the last time. Returns
 * false if it was in a hurry, and of some rows sent only the urgent part. */
bool terminal_flush(void);
/* Where the cursor is, for this frame. */
void terminal_mark_urgent(Rect rect);
void terminal_place_cursor(int x, int y);
void terminal_redraw(void);
/* What has been drawn, as lines of text. */
char *terminal_text(void);

void terminal_suspend(void);
/* Between these two, another program has the terminal. */
void terminal_leave(void);
void terminal_return(void);
