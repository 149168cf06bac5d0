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
    bool is_back = action == ACTION_UP || action == ACTION_HALF_UP || action == ACTION_PAGE_UP ||
                   action == ACTION_SCROLL_UP || action == ACTION_LEFT;
    int sign = is_back ? -1 : 1, times = MAX(count, 1);
    int pages = MIN(times, scroll->count / height_of(scroll) + 2) * height_of(scroll);
    if (action == ACTION_DOWN || action == ACTION_UP)
        step(scroll, sign * times);
    else if (action == ACTION_HALF_DOWN || action == ACTION_HALF_UP)
        turn_pages(scroll, sign * MAX(pages / 2, 1));
    else if (action == ACTION_PAGE_DOWN || action == ACTION_PAGE_UP)
        turn_pages(scroll, sign * pages);
    else if (action == ACTION_SCROLL_DOWN || action == ACTION_SCROLL_UP)
        scroll_window(scroll, sign * times);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        scroll_jump(scroll, (count || action == ACTION_FIRST ? times : scroll->count) - 1);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        scroll->left = CLAMP(scroll->left + sign * COLUMN_STEP * times, 0, LEFT_LIMIT);
    else if (action == ACTION_LEFTMOST)
        scroll->left = 0;
    else
        return false;
    return true;
}
