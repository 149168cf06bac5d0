#include "ui/widget/panel.h"

Action panel_take_mouse(Scroll *scroll, Rect rect, const Event *event)
{
    if (event->kind == EVENT_KEY)
        return event->action;
    if (event->kind == EVENT_WHEEL) {
        scroll_window(scroll, event->rows);
        return ACTION_NONE;
    }
    scroll_to(scroll, scroll->top + MAX(event->y - rect.y - 1, 0));
    return ACTION_FOLLOW;
}
