#include "ui/model/layout.h"

#include <stdlib.h>

bool rect_contains(Rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

Rect rect_take_rows(Rect *rect, int count)
{
    Rect taken = *rect;
    taken.height = MIN(abs(count), rect->height);
    rect->height -= taken.height;
    if (count > 0)
        rect->y += taken.height;
    else
        taken.y += rect->height;
    return taken;
}

Rect rect_centred(Rect outer, int width, int height)
{
    Rect inner = {.width = MIN(width, outer.width), .height = MIN(height, outer.height)};
    inner.x = outer.x + (outer.width - inner.width) / 2;
    inner.y = outer.y + (outer.height - inner.height) / 2;
    return inner;
}

static int choose_panes(int width, const Arrangement *arrangement, bool shown[PANE_COUNT])
{
    int room =
        arrangement->is_zoomed ? 1 : 1 + (width >= TWO_PANE_WIDTH) + (width >= THREE_PANE_WIDTH);
    const int preference[] = {arrangement->focus, 0, arrangement->companion, 2, 1};
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(preference) && count < room; i++) {
        int pane = preference[i];
        if (!shown[pane] && (i == 0 || !arrangement->hidden[pane])) {
            shown[pane] = true;
            count++;
        }
    }
    return count;
}

/* Moves up to so many columns between two panes that are shown, and returns how many. */
static int give(int *from, int *to, int columns, int least)
{
    int given = *from && *to ? CLAMP(*from - least, 0, MAX(columns, 0)) : 0;
    *from -= given;
    *to += given;
    return given;
}

/* The last pane has what people come for, so the middle one gives way to it, and then the first. */
static void share_by_need(int widths[PANE_COUNT], const Arrangement *arrangement)
{
    enum { LEAST_MIDDLE = 28, LEAST_FIRST = 36, LEAST_BY_HAND = 12, LAST = PANE_COUNT - 1 };
    const int *needs = arrangement->needs;
    give(&widths[1], &widths[LAST], needs[LAST] - widths[LAST], LEAST_MIDDLE);
    give(&widths[0], &widths[LAST], needs[LAST] - widths[LAST], LEAST_FIRST);
    if (needs[LAST])
        give(&widths[LAST], &widths[1], needs[1] - widths[1], needs[LAST] + LEAST_BY_HAND);
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        int extra = arrangement->extras[pane];
        for (int step = 1; step < PANE_COUNT; step++) {
            int *other = &widths[(pane + PANE_COUNT - step) % PANE_COUNT];
            extra -= give(other, &widths[pane], extra, LEAST_BY_HAND);
            extra += give(&widths[pane], other, -extra, LEAST_BY_HAND);
        }
    }
}

Layout layout_compute(Rect screen, const Arrangement *arrangement)
{
    static const int weights[PANE_COUNT] = {37, 29, 34};
    Layout layout = {0};
    layout.status = rect_take_rows(&screen, -1);
    layout.header = rect_take_rows(&screen, 1);
    if (arrangement->has_explanation)
        layout.explanation = rect_take_rows(&screen, -1);
    layout.panel = rect_take_rows(&screen, -MIN(arrangement->panel_rows, screen.height / 2));

    bool shown[PANE_COUNT] = {false};
    int count = choose_panes(screen.width, arrangement, shown), weight = 0;
    for (int pane = 0; pane < PANE_COUNT; pane++)
        weight += shown[pane] ? weights[pane] : 0;
    layout.has_tabs = count == 1;

    int widths[PANE_COUNT] = {0}, room = screen.width - (count - 1);
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        widths[pane] = shown[pane] ? room * weights[pane] / weight : 0;
        room -= widths[pane];
        weight -= shown[pane] ? weights[pane] : 0;
    }
    share_by_need(widths, arrangement);
    for (int pane = 0, x = screen.x; pane < PANE_COUNT; pane++) {
        if (!shown[pane])
            continue;
        layout.panes[pane] =
            (Rect){.x = x, .y = screen.y, .width = widths[pane], .height = screen.height};
        x += widths[pane] + 1;
    }
    return layout;
}
