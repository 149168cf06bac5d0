#include "ui/widget/panel.h"

void panel_close(Panel *panel)
{
    *panel = (Panel){.scroll = panel->scroll};
}

Pen panel_begin(Panel *panel, Rect *rect, const char *title)
{
    Pen pen = pen_begin(rect_take_rows(rect, 1), 0, STYLE_TITLE);
    pen_printf(&pen, panel->has_focus ? STYLE_TITLE_FOCUSED : STYLE_TITLE, " %s ", title);
    pen_text(&pen, STYLE_TITLE, " ");
    panel->scroll.height = rect->height;
    scroll_to(&panel->scroll, panel->scroll.cursor);
    return pen;
}
