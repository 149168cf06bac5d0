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
    width = MIN(width, outer.width);
    height = MIN(height, outer.height);
    return (Rect){outer.x + (outer.width - width) / 2, outer.y + (outer.height - height) / 2, width,
                  height};
}

static int choose_panes(int width, const Arrangement *arrangement, bool shown[FORM_COUNT])
{
    int room = arrangement->is_zoomed || width < TWO_PANE_WIDTH ? 1
               : width < THREE_PANE_WIDTH                       ? 2
                                                                : 3;
    const Form preference[] = {arrangement->focus, FORM_SOURCE, arrangement->companion, FORM_SASS,
                               FORM_PTX};
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(preference) && count < room; i++) {
        Form form = preference[i];
        if (!shown[form] && (i == 0 || !arrangement->hidden[form])) {
            shown[form] = true;
            count++;
        }
    }
    return count;
}

Layout layout_compute(Rect screen, const Arrangement *arrangement)
{
    static const int weights[FORM_COUNT] = {[FORM_SOURCE] = 37, [FORM_PTX] = 29, [FORM_SASS] = 34};
    Layout layout = {0};
    layout.status = rect_take_rows(&screen, -1);
    layout.header = rect_take_rows(&screen, 1);
    if (arrangement->has_explanation)
        layout.explanation = rect_take_rows(&screen, -1);
    layout.panel = rect_take_rows(&screen, -MIN(arrangement->panel_rows, screen.height / 2));

    bool shown[FORM_COUNT] = {false};
    int count = choose_panes(screen.width, arrangement, shown), weight = 0;
    for (int form = 0; form < FORM_COUNT; form++)
        weight += shown[form] ? weights[form] : 0;
    layout.has_tabs = count == 1;

    int x = screen.x, room = screen.width - (count - 1);
    for (int form = 0; form < FORM_COUNT; form++) {
        if (!shown[form])
            continue;
        int width = room * weights[form] / weight;
        layout.panes[form] = (Rect){x, screen.y, width, screen.height};
        x += width + 1;
        room -= width;
        weight -= weights[form];
    }
    return layout;
}
