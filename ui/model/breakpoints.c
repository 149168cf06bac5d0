#include "ui/model/breakpoints.h"

#include "diff/align.h"
#include "run/debugger.h"

typedef struct {
    char *path;
    Text *text; /* in which the line counts */
    unsigned line;
} Breakpoint;

static void breakpoint_free(void *pointer)
{
    Breakpoint *breakpoint = pointer;
    g_free(breakpoint->path);
    text_unref(breakpoint->text);
    g_free(breakpoint);
}

static unsigned line_in(Breakpoint *breakpoint, Text *text)
{
    if (text && text != breakpoint->text) {
        breakpoint->line = align_line(breakpoint->text, text, breakpoint->line);
        text_unref(breakpoint->text);
        breakpoint->text = text_ref(text);
    }
    return breakpoint->line;
}

static Breakpoint *find(const View *view, unsigned line)
{
    for (unsigned i = 0; view->breakpoints && i < view->breakpoints->len; i++) {
        Breakpoint *breakpoint = view->breakpoints->pdata[i];
        if (g_strcmp0(breakpoint->path, view->path) == 0 && line_in(breakpoint, view->text) == line)
            return breakpoint;
    }
    return NULL;
}

bool breakpoints_toggle(View *view)
{
    unsigned line = (unsigned)view->panes[FORM_SOURCE].scroll.cursor + 1;
    if (!view->breakpoints)
        view->breakpoints = g_ptr_array_new_with_free_func(breakpoint_free);
    if (!view->text || g_ptr_array_remove(view->breakpoints, find(view, line)))
        return false;
    Breakpoint *breakpoint = g_new(Breakpoint, 1);
    *breakpoint = (Breakpoint){g_strdup(view->path), text_ref(view->text), line};
    g_ptr_array_add(view->breakpoints, breakpoint);
    return true;
}

bool breakpoints_mark(const View *view, unsigned line)
{
    return find(view, line) != NULL;
}

GArray *breakpoints_list(const View *view)
{
    GArray *places = source_places_new();
    const Sources *sources = view->listing->sources;
    for (unsigned i = 0; view->breakpoints && i < view->breakpoints->len; i++) {
        Breakpoint *breakpoint = view->breakpoints->pdata[i];
        int file = sources_find_file(sources, breakpoint->path);
        Text *text = file == NO_FILE ? NULL : sources_file(sources, (uint32_t)file)->text;
        source_places_add(places, breakpoint->path, line_in(breakpoint, text));
    }
    if (!places->len && view->text)
        source_places_add(places, view->path, (unsigned)view->panes[FORM_SOURCE].scroll.cursor + 1);
    return places;
}
