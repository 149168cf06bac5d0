#include "ui/sweep/screen.h"

#include "base/path.h"
#include "base/task.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "sweep/sweep.h"
#include "ui/code/screen.h"
#include "ui/diff/choose.h"
#include "ui/setup/kernels.h"
#include "ui/setup/setup.h"
#include "ui/widget/bars.h"
#include "ui/widget/guide.h"
#include "ui/widget/table.h"

#include <string.h>

typedef struct {
    TableLayer table;
    Request *request; /* the viewer's, before any variant was opened */
    char **instances, **flags;
    Sweep *sweep;
    GCancellable *building;
    gint64 began_at;
    gint64 follows; /* when the working tree's build began that it was started for */
    bool has_news;
} SweepScreen;

typedef struct {
    SweepScreen *screen;
    Sweep *sweep;
    GCancellable *cancel;
} SweepTask;

static TableRow *add_row(GPtrArray *rows, const Variant *variant, const char *kernel)
{
    g_autofree char *words = words_join(variant->words, "\n");
    g_autofree char *key = g_strjoin("\n", words, kernel, NULL);
    return table_rows_add(rows, key, variant->title);
}

static void add_variant(const Viewer *viewer, GPtrArray *rows, const Variant *variant)
{
    if (!variant->is_done || variant->error) {
        TableRow *row = add_row(rows, variant, NULL);
        set_string(&row->note, variant->is_done ? variant->error : "…");
        row->is_bad = variant->is_done;
        return;
    }
    FOR_EACH(const SweepRow, each, variant->rows) {
        bool names_kernel = variant->rows->len > 1;
        TableRow *row = add_row(rows, variant, names_kernel ? each->kernel->name : NULL);
        set_string(&row->spellings, each->kernel->spellings);
        set_string(&row->place, names_kernel ? each->kernel->label : "");
        if (each->same_as)
            take_string(&row->note,
                        g_strconcat("same code as ", each->same_as->variant->title, NULL));
        row->sides[NEW] = each->metrics;
        row->is_best = each->is_best;
        row->is_marked = kernel_is_marked(viewer, variant->build, each->kernel);
        row->item = each;
    }
}

static void list_rows(SweepScreen *screen)
{
    GPtrArray *rows = table_rows_new();
    g_mutex_lock(&screen->sweep->lock);
    FOR_EACH(const Variant, variant, screen->sweep->variants)
        add_variant(screen->table.layer.viewer, rows, variant);
    g_mutex_unlock(&screen->sweep->lock);
    table_layer_set_rows(&screen->table, rows);
    screen->has_news = false;
}

static void take_news(void *data)
{
    SweepScreen *screen = data;
    screen->has_news = true;
    viewer_repaint(screen->table.layer.viewer);
}

static void keep_screen(void *data G_GNUC_UNUSED)
{
}

static void post_news(void *data)
{
    static const TaskSteps steps = {.done = take_news, .destroy = keep_screen};
    const SweepTask *task = data;
    task_post(&steps, task->screen, task->cancel);
}

static void work(void *data, GCancellable *cancel)
{
    SweepTask *task = data;
    task->cancel = cancel;
    sweep_build(task->sweep, cancel, post_news, task);
}

static void sweep_task_free(void *data)
{
    sweep_unref(((SweepTask *)data)->sweep);
    g_free(data);
}

static bool start(SweepScreen *screen)
{
    static const TaskSteps steps = {.work = work, .destroy = sweep_task_free};
    Viewer *viewer = screen->table.layer.viewer;
    SweepOrder order = {.request = screen->request,
                        .instances = screen->instances,
                        .flags = screen->flags,
                        .launch = viewer->view->launch};
    g_autoptr(GError) error = NULL;
    Sweep *sweep = sweep_new(&order, &error);
    if (!sweep) {
        viewer_say(viewer, "%s", error->message);
        return false;
    }
    /* The rows point into the sweep before until they are listed anew. */
    g_autoptr(Sweep) former G_GNUC_UNUSED = screen->sweep;
    screen->sweep = sweep;
    screen->began_at = g_get_monotonic_time();
    screen->follows = live_state(viewer->live)->began_at;
    list_rows(screen);
    SweepTask *task = g_new(SweepTask, 1);
    *task = (SweepTask){.screen = screen, .sweep = sweep_ref(sweep)};
    task_start(&steps, task, task_renew(&screen->building));
    return true;
}

static void start_work(Layer *layer)
{
    SweepScreen *screen = (SweepScreen *)layer;
    if (screen->follows != live_state(layer->viewer->live)->began_at)
        start(screen);
    else if (screen->has_news)
        list_rows(screen);
}

static void paint_header(SweepScreen *screen, Pen *pen)
{
    g_mutex_lock(&screen->sweep->lock);
    unsigned done = screen->sweep->done, count = screen->sweep->variants->len;
    g_mutex_unlock(&screen->sweep->lock);
    g_autofree char *left = time_left(screen->began_at, done, count);
    g_auto(Strip) progress = {0};
    if (done < count)
        strip_add(&progress, STYLE_WARNING, "  %u of %u variants%s… ", done, count, left);
    else
        strip_add(&progress, STYLE_TEXT, "  %u variants ", count);
    Pen right = pen_split_right(pen, progress.columns);
    strip_paint(&progress, &right);
    pen_printf(pen, STYLE_TEXT, " %s  sweep  ", path_name(screen->request->file));
    pen_text(pen, STYLE_STRONG, screen->table.layer.viewer->sweep);
}

static void paint(Layer *layer, Rect rect)
{
    SweepScreen *screen = (SweepScreen *)layer;
    Pen header = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_BAR);
    paint_header(screen, &header);
    Pen status = status_begin(layer->viewer, rect_take_rows(&rect, -1));
    for (const HandlerTable *table = layer->type->tables; table->handlers; table++)
        hints_paint(&status, layer, table->handlers);
    const TableRow *row = kernel_table_row(&screen->table.table);
    Pen pen = pen_begin(rect_take_rows(&rect, -1), 0, STYLE_TEXT);
    if (row && *row->note)
        pen_printf(&pen, row->is_bad ? STYLE_BAD : STYLE_TEXT, " %s", row->note);
    else
        pen_text(&pen, STYLE_DIM, " * no other variant beats it in every column");
    table_layer_paint(&screen->table, rect, "");
}

/* NULL, with the reason said, for a row that has no code. */
static const SweepRow *built_row(Viewer *viewer)
{
    const SweepScreen *screen = viewer_top(viewer);
    const TableRow *row = kernel_table_row(&screen->table.table);
    if (row && !row->item)
        viewer_say(viewer, "%s", row->is_bad ? row->note : "this variant is not built yet");
    return row ? row->item : NULL;
}

static void open_row(Viewer *viewer, const TableRow *unused G_GNUC_UNUSED)
{
    const SweepRow *row = built_row(viewer);
    if (!row)
        return;
    const Request *variant = row->variant->request;
    Request *request = viewer->request;
    g_strfreev(request->instances);
    request->instances = g_strdupv(variant->instances);
    request_set_flags(request, variant->flags);
    set_string(&request->arch, variant->arch);
    set_string(&viewer->wanted_kernel, row->kernel->name);
    viewer_rebuild(viewer);
    ((SweepScreen *)viewer_top(viewer))->follows = live_state(viewer->live)->began_at;
    code_screen_cover(viewer);
}

static void mark_row(Viewer *viewer)
{
    const SweepRow *row = built_row(viewer);
    if (!row)
        return;
    mark_kernel(viewer, row->variant->build, row->kernel, true);
    list_rows(viewer_top(viewer));
}

/* With no mark yet, the key sets one. */
static void compare_rows(Viewer *viewer)
{
    SweepScreen *screen = viewer_top(viewer);
    const SweepRow *row = built_row(viewer);
    if (!row)
        return;
    if (!viewer->marked.build || kernel_is_marked(viewer, row->variant->build, row->kernel))
        mark_kernel(viewer, row->variant->build, row->kernel, true);
    else
        compare_with_mark(viewer, row->variant->build, row->kernel);
    list_rows(screen);
}

static void clear(Layer *layer)
{
    SweepScreen *screen = (SweepScreen *)layer;
    task_cancel(&screen->building);
    table_layer_clear(layer);
    request_free(screen->request);
    g_strfreev(screen->instances);
    g_strfreev(screen->flags);
    sweep_unref(screen->sweep);
}

/* The flags begin at the first word outside brackets that has a dash at its start. */
static const char *find_flags(const char *text)
{
    int depth = 0;
    for (const char *at = text; *at; at++) {
        bool begins_word = at == text || at[-1] == ' ';
        if (begins_word && !depth && at[strspn(at, "'\"{,")] == '-')
            return at;
        depth += (*at == '<') - (*at == '>');
    }
    return text + strlen(text);
}

static bool read_words(SweepScreen *screen, const char *text, GError **error)
{
    const char *flags = find_flags(text);
    g_autofree char *before = g_strndup(text, flags - text);
    g_strfreev(screen->instances);
    screen->instances = instances_split(before);
    g_strfreev(screen->flags);
    screen->flags = words_parse(after_prefix(flags, "-- ") ? flags + strlen("-- ") : flags, error);
    return screen->flags != NULL;
}

static const Handler handlers[] = {
    {ACTION_DIFF, compare_rows, .hint = "diff two",
     .help = "on one row and then another: compare them"},
    {ACTION_MARK, mark_row},
    {ACTION_SWEEP, prompt_sweep, .hint = "change"},
    {ACTION_REBUILD, viewer_rebuild},
    {ACTION_CLOSE, .hint = "back"},
    {0},
};

void sweep_open(Viewer *viewer, const char *text)
{
    static const HandlerTable tables[] = {{table_handlers}, {handlers}, {0}};
    static const LayerType type = {.start_work = start_work,
                                   .paint = paint,
                                   .handle = table_layer_handle,
                                   .tables = tables,
                                   .scroll = table_layer_scroll,
                                   .clear = clear,
                                   .guide = &sweep_guide,
                                   .is_opaque = true,
                                   .takes_text = true};
    set_string(&viewer->sweep, text);
    SweepScreen *former = viewer_find(viewer, &type);
    Request *request = request_copy(former ? former->request : viewer->request);
    while (viewer_find(viewer, &type))
        viewer_close_top(viewer);
    SweepScreen *screen = table_layer_push(viewer, &type, sizeof *screen);
    screen->table.open = open_row;
    screen->request = request;
    g_clear_pointer(&request->kernel, g_free);
    g_autoptr(GError) error = NULL;
    if (!read_words(screen, text, &error))
        viewer_say(viewer, "%s", error->message);
    /* With only flags to vary, the subject is the kernel in view. */
    const Kernel *kernel = viewer->view->kernel;
    if (kernel && !*screen->instances)
        request->kernel =
            strchr(kernel->label, '<') ? name_identifier(kernel->symbol) : g_strdup(kernel->name);
    if (error || !start(screen))
        viewer_close(&screen->table.layer);
}
