#include "ui/viewer/viewer.h"

#include "base/words.h"
#include "ui/term/pacing.h"

#include <string.h>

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
    Scroll *scroll = top->type->scroll ? top->type->scroll(top) : NULL;
    if (!scroll)
        return;
    int cursor = scroll->cursor, first = scroll->top;
    scroll_act(scroll, (Action)action, viewer->count);
    /* Each scroll sends the whole pane, so in a hurry it goes in leaps. */
    if (pacing_is_hurried() && (action == ACTION_DOWN || action == ACTION_UP)) {
        scroll->top += (scroll->top - first) * scroll->height * 2 / 3;
        scroll_to(scroll, scroll->cursor);
    }
    if (scroll->cursor != cursor && top->type->scrolled)
        top->type->scrolled(top);
}

static const Handler *find_in(const HandlerTable *tables, const Layer *layer, Action action)
{
    for (const HandlerTable *table = tables; table && table->handlers; table++) {
        if (table->is_enabled && !table->is_enabled(layer))
            continue;
        for (const Handler *handler = table->handlers; handler->action; handler++)
            if (handler->action == action && (handler->run || handler->run_with || handler->move) &&
                (!handler->is_enabled || handler->is_enabled(layer)))
                return handler;
    }
    return NULL;
}

static const Handler *find_handler(const Viewer *viewer, Action action)
{
    const Layer *top = viewer_top(viewer);
    const Handler *own = find_in(top->type->tables, top, action);
    return own ? own : find_in(viewer->shared_tables, top, action);
}

static bool is_move(Action action)
{
    return scroll_act(&(Scroll){.count = 1, .height = 1}, action, 0);
}

char *viewer_describe(const Viewer *viewer, const ActionInfo *info)
{
    const Handler *handler = find_handler(viewer, info->action);
    if (handler && handler->help)
        return g_strdup(handler->help);
    if (!handler && !is_move(info->action))
        return NULL;
    /* The rest is about another screen. */
    const char *end = strstr(info->help, "; in ");
    return end ? g_strndup(info->help, end - info->help) : g_strdup(info->help);
}

void viewer_act(Viewer *viewer, Action action)
{
    const Handler *handler = find_handler(viewer, action);
    const LayerType *type = ((Layer *)viewer_top(viewer))->type;
    if (!handler && action && type->guide && !is_move(action)) {
        viewer_say(viewer, "%s does nothing here now; %s lists what does",
                   keymap_hint(viewer->keymap, action), keymap_hint(viewer->keymap, ACTION_GO_TO));
    } else if (!handler) {
        viewer_scroll(viewer, (int)action);
    } else if (handler->run) {
        handler->run(viewer);
    } else if (handler->run_with) {
        handler->run_with(viewer, handler->argument);
    } else {
        const char *refusal = NULL;
        for (int i = 0; !refusal && i < CLAMP(viewer->count, 1, REPEAT_LIMIT); i++)
            refusal = handler->move(viewer->view, handler->argument);
        viewer_explain(viewer, refusal);
    }
}

void viewer_rebuild(Viewer *viewer)
{
    live_build(viewer->live, viewer->request);
}

static void take_settings(Request *request, const Settings *settings)
{
    g_strfreev(request->settings_flags);
    request->settings_flags = g_strdupv(settings->flags);
    set_string(&request->settings_arch, settings->arch);
    set_string(&request->settings_cuda, settings->cuda);
}

Inputs *viewer_follow_settings(Request *request, void *viewer)
{
    g_autofree char *path = settings_path("settings");
    Inputs *inputs = inputs_new();
    /* Recorded before it is read, so that no save goes unseen. */
    g_bytes_unref(inputs_add(inputs, NULL, path, INPUT_PROJECT));
    g_autoptr(GError) error = NULL;
    g_autoptr(Settings) settings = settings_load(&error);
    if (settings) {
        take_settings(request, settings);
        take_settings(((Viewer *)viewer)->request, settings);
    } else {
        viewer_say(viewer, "the earlier settings stay: %s", error->message);
    }
    return inputs;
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
