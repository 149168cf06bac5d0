#include "ui/viewer/viewer.h"

void viewer_close_top(Viewer *viewer)
{
    viewer_close(viewer_top(viewer));
}

void viewer_close_all(Viewer *viewer)
{
    while (viewer->layers->len)
        viewer_close_top(viewer);
}

void *viewer_top(const Viewer *viewer)
{
    return viewer->layers->pdata[viewer->layers->len - 1];
}

void *viewer_find(const Viewer *viewer, const LayerType *type)
{
    for (unsigned i = viewer->layers->len; i-- > 0;)
        if (((Layer *)viewer->layers->pdata[i])->type == type)
            return viewer->layers->pdata[i];
    return NULL;
}

void viewer_say(Viewer *viewer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(viewer->message);
    viewer->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    viewer_repaint(viewer);
}

void viewer_explain(Viewer *viewer, const char *reason)
{
    if (reason)
        viewer_say(viewer, "%s", reason);
}

void viewer_scroll(Viewer *viewer, int action)
{
    Layer *top = viewer_top(viewer);
    Scroll *scroll = top->type->scroll(top);
    int cursor = scroll->cursor;
    scroll_act(scroll, (Action)action, viewer->count);
    if (scroll->cursor != cursor && top->type->scrolled)
        top->type->scrolled(top);
}

void viewer_rebuild(Viewer *viewer)
{
    live_build(viewer->live, viewer->request);
}

bool viewer_set_theme(Viewer *viewer, const char *name, GError **error)
{
    Theme theme;
    int colours = terminal_colours();
    /* Without colours, only the monochrome theme tells things apart. */
    if (!theme_load(&theme, name && colours ? name : theme_default_name(colours), colours, error))
        return false;
    pen_configure(&theme, viewer->options->settings->ascii || !g_get_charset(NULL));
    return true;
}
