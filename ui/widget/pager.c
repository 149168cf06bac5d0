#include "ui/widget/pager.h"

#include "base/words.h"
#include "ui/model/search.h"
#include "ui/viewer/clipboard.h"
#include "ui/widget/bars.h"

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
    FOR_EACH(const char, line, pager->lines)
        wrap_text(pager->wrapped, line, width - 2, "      ");
    pager->scroll.count = (int)pager->wrapped->len;
}

static void yank(Viewer *viewer, int everything)
{
    const Pager *pager = viewer_top(viewer);
    g_autofree char *all = words_join(pager->lines, "\n");
    clipboard_copy(viewer, pager->yanked && !everything ? pager->yanked : all);
}

static const Handler handlers[] = {
    {ACTION_CLOSE, .hint = "back"},
    {ACTION_PAGE_DOWN, .hint = "more"},
    {ACTION_SEARCH, .hint = "search"},
    {ACTION_YANK, .run_with = yank, .argument = false, .hint = "copy"},
    {ACTION_YANK_ALL, .run_with = yank, .argument = true},
    /* The keys that open a page close it again. */
    {ACTION_HELP, viewer_close_top},
    {ACTION_COMMAND, viewer_close_top},
    /* There is no cursor here. */
    {ACTION_DOWN, .run_with = viewer_scroll, .argument = ACTION_SCROLL_DOWN},
    {ACTION_UP, .run_with = viewer_scroll, .argument = ACTION_SCROLL_UP},
    {0},
};

static void paint(Layer *layer, Rect screen)
{
    Pager *pager = (Pager *)layer;
    Pen header = pen_begin(rect_take_rows(&screen, 1), 0, STYLE_BAR);
    pen_printf(&header, STYLE_STRONG, " %s", pager->title);
    Pen status = status_begin(layer->viewer, rect_take_rows(&screen, -1));
    hints_paint(&status, layer, handlers);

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

static void search(Layer *layer, int direction)
{
    Pager *pager = (Pager *)layer;
    int row = search_rows(&pager->scroll, layer->viewer->needle, direction, line_at, pager);
    if (row < 0)
        viewer_say(layer->viewer, "not found");
    else
        scroll_jump(&pager->scroll, row);
}

static Scroll *scroll_of(Layer *layer)
{
    return &((Pager *)layer)->scroll;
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
    static const HandlerTable tables[] = {{handlers}, {0}};
    static const LayerType type = {.paint = paint,
                                   .tables = tables,
                                   .scroll = scroll_of,
                                   .search = search,
                                   .clear = clear,
                                   .is_opaque = true};
    Pager *pager = viewer_push(viewer, &type, sizeof *pager);
    pager->title = g_strdup(title);
    pager->yanked = g_strdup(yanked);
    pager->lines = lines;
    pager->wrapped = words_new();
    wrap(pager, terminal_screen().width);
}
