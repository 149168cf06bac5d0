#include "ui/widget/pager.h"

#include "base/words.h"
#include "ui/model/search.h"
#include "ui/viewer/clipboard.h"
#include "ui/widget/bars.h"
#include "ui/widget/prompt.h"

#include <string.h>

typedef struct {
    Layer layer;
    char *title, *yanked;
    GPtrArray *lines;
    GPtrArray *wrapped; /* for `width` */
    int width;
    Scroll scroll;
} Pager;

static void wrap(Pager *pager, int width)
{
    pager->width = width;
    g_ptr_array_set_size(pager->wrapped, 0);
    for (unsigned i = 0; i < pager->lines->len; i++)
        wrap_text(pager->wrapped, pager->lines->pdata[i], width - 2, "      ");
    pager->scroll.count = (int)pager->wrapped->len;
}

static void paint(Layer *layer, Rect screen)
{
    Pager *pager = (Pager *)layer;
    Pen header = pen_begin(rect_take_rows(&screen, 1), 0, STYLE_BAR);
    pen_printf(&header, STYLE_STRONG, " %s", pager->title);
    Pen status = status_begin(layer->viewer, rect_take_rows(&screen, -1));
    paint_hints(&status, layer->viewer->keymap,
                (Hint[]){{ACTION_CLOSE, "back"},
                         {ACTION_PAGE_DOWN, "more"},
                         {ACTION_SEARCH, "search"},
                         {ACTION_YANK, "copy"},
                         {0}});

    if (pager->width != screen.width)
        wrap(pager, screen.width);
    pager->scroll.height = screen.height;
    scroll_window(&pager->scroll, 0);
    for (int row = 0; row < screen.height && pager->scroll.top + row < pager->scroll.count; row++) {
        const char *line = pager->wrapped->pdata[pager->scroll.top + row];
        g_autofree bool *found = search_marks(line, layer->viewer->needle);
        Pen pen = pen_begin(screen, row, *line == ' ' || !*line ? STYLE_TEXT : STYLE_STRONG);
        pen_text(&pen, STYLE_TEXT, " ");
        pen_code(&pen, line, NULL, found, STYLE_FOUND, 0);
    }
}

static const char *line_at(void *pager, int row, GString *buffer G_GNUC_UNUSED)
{
    return ((Pager *)pager)->wrapped->pdata[row];
}

static void search(Pager *pager, int direction)
{
    int row = search_rows(&pager->scroll, pager->layer.viewer->needle, direction, line_at, pager);
    if (row < 0)
        viewer_say(pager->layer.viewer, "not found");
    else
        scroll_jump(&pager->scroll, row);
}

static void on_search(Layer *layer, const char *needle)
{
    if (*needle)
        set_string(&layer->viewer->needle, needle);
    search((Pager *)layer, 1);
}

static bool handle(Layer *layer, const Event *event)
{
    Pager *pager = (Pager *)layer;
    Action action = event->action;
    if (event->kind == EVENT_WHEEL) {
        scroll_window(&pager->scroll, event->rows);
    } else if (action == ACTION_SEARCH) {
        prompt_open(layer, "/", "", on_search);
    } else if (action == ACTION_SEARCH_NEXT || action == ACTION_SEARCH_PREVIOUS) {
        search(pager, action == ACTION_SEARCH_NEXT ? 1 : -1);
    } else if (action == ACTION_YANK || action == ACTION_YANK_ALL) {
        g_autofree char *all = words_join(pager->lines, "\n");
        clipboard_copy(layer->viewer, pager->yanked && action == ACTION_YANK ? pager->yanked : all);
    } else if (action == ACTION_HELP || action == ACTION_COMMAND) {
        viewer_close(layer);
    } else {
        /* There is no cursor here. */
        action = action == ACTION_DOWN ? ACTION_SCROLL_DOWN
                 : action == ACTION_UP ? ACTION_SCROLL_UP
                                       : action;
        return scroll_act(&pager->scroll, action, event->count);
    }
    return true;
}

static void clear(Layer *layer)
{
    Pager *pager = (Pager *)layer;
    g_free(pager->title);
    g_free(pager->yanked);
    g_ptr_array_unref(pager->lines);
    g_ptr_array_unref(pager->wrapped);
}

void pager_open(Viewer *viewer, const char *title, GPtrArray *lines, const char *yanked)
{
    static const LayerType type = {
        .paint = paint, .handle = handle, .clear = clear, .is_opaque = true};
    Pager *pager = viewer_push(viewer, &type, sizeof *pager);
    pager->title = g_strdup(title);
    pager->yanked = g_strdup(yanked);
    pager->lines = lines;
    pager->wrapped = words_new();
    wrap(pager, terminal_screen().width);
}
