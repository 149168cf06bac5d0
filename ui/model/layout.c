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

    int x = screen.x, room = screen.width - (count - 1);
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        if (!shown[pane])
            continue;
        int width = room * weights[pane] / weight;
        layout.panes[pane] = (Rect){.x = x, .y = screen.y, .width = width, .height = screen.height};
        x += width + 1;
        room -= width;
        weight -= weights[pane];
    }
    return layout;
}
