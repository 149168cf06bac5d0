#include "ui/model/scroll.h"

#include <glib.h>

enum { MARGIN = 2, COLUMN_STEP = 8, LEFT_LIMIT = 100000 };

static int height_of(const Scroll *scroll)
{
    return MAX(scroll->height, 1);
}

static void set_top(Scroll *scroll, int top)
{
    scroll->top = MAX(MIN(top, scroll->count - height_of(scroll)), 0);
}

bool scroll_shows(const Scroll *scroll, int row)
{
    return row >= scroll->top && row < scroll->top + height_of(scroll);
}

int scroll_end(const Scroll *scroll)
{
    return MIN(scroll->count, scroll->top + scroll->height);
}

void scroll_to(Scroll *scroll, int row)
{
    int cursor = scroll->cursor = MAX(MIN(row, scroll->count - 1), 0);
    set_top(scroll, CLAMP(scroll->top, cursor - height_of(scroll) + 1, cursor));
}

void scroll_jump(Scroll *scroll, int row)
{
    if (!scroll_shows(scroll, row))
        set_top(scroll, row - height_of(scroll) / 3);
    scroll_to(scroll, row);
}

void scroll_window(Scroll *scroll, int rows)
{
    set_top(scroll, scroll->top + rows);
    scroll_to(scroll, CLAMP(scroll->cursor, scroll->top, scroll->top + height_of(scroll) - 1));
}

/* Keeps a little of what comes next in view. */
static void step(Scroll *scroll, int rows)
{
    int row = scroll->cursor + rows;
    scroll_to(scroll, row + (rows > 0 ? 1 : -1) * MIN(MARGIN, (height_of(scroll) - 1) / 2));
    scroll_to(scroll, row);
}

static void turn_pages(Scroll *scroll, int rows)
{
    set_top(scroll, scroll->top + rows);
    scroll_to(scroll, scroll->cursor + rows);
}

bool scroll_act(Scroll *scroll, Action action, int count)
{
    int times = MAX(count, 1),
        pages = MIN(times, scroll->count / height_of(scroll) + 2) * height_of(scroll);
    switch (action) {
    case ACTION_DOWN:
    case ACTION_UP:
        step(scroll, action == ACTION_DOWN ? times : -times);
        return true;
    case ACTION_HALF_DOWN:
    case ACTION_HALF_UP:
        turn_pages(scroll, (action == ACTION_HALF_DOWN ? 1 : -1) * MAX(pages / 2, 1));
        return true;
    case ACTION_PAGE_DOWN:
    case ACTION_PAGE_UP:
        turn_pages(scroll, action == ACTION_PAGE_DOWN ? pages : -pages);
        return true;
    case ACTION_SCROLL_DOWN:
    case ACTION_SCROLL_UP:
        scroll_window(scroll, action == ACTION_SCROLL_DOWN ? times : -times);
        return true;
    case ACTION_FIRST:
        scroll_jump(scroll, times - 1);
        return true;
    case ACTION_LAST:
        scroll_jump(scroll, (count ? count : scroll->count) - 1);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        scroll->left += (action == ACTION_RIGHT ? COLUMN_STEP : -COLUMN_STEP) * times;
        scroll->left = CLAMP(scroll->left, 0, LEFT_LIMIT);
        return true;
    case ACTION_LEFTMOST:
        scroll->left = 0;
        return true;
    default:
        return false;
    }
}
