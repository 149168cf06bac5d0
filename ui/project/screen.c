#include "ui/project/screen.h"

#include "base/path.h"
#include "base/task.h"
#include "base/words.h"
#include "batch/batch_build.h"
#include "report/diffwords.h"
#include "report/summary/overview.h"
#include "ui/diff/screen.h"
#include "ui/setup/setup.h"
#include "ui/widget/bars.h"
#include "ui/widget/guide.h"
#include "ui/widget/pager.h"
#include "ui/widget/table.h"

typedef struct ProjectScreen ProjectScreen;

/* Shared with the thread that builds, which may outlive the screen. */
typedef struct {
    ProjectScreen *screen;
    GCancellable *cancel;
    Request *request;
    DiffSpec diff;
    char **paths;
    Launch launch;
    Batch *batch;
    GError *error;
    unsigned wanted; /* how many units have to be built */
    gint64 began_at;
} ProjectTask;

struct ProjectScreen {
    TableLayer table;
    ProjectTask *shown; /* NULL at first */
    GCancellable *building;
    bool has_news;
    char *tally;
    bool has_old_side; /* the unit whose diff is open */
};

DECLARE_SHARED(ProjectTask, project_task)

static void project_task_clear(ProjectTask *task)
{
    g_object_unref(task->cancel);
    request_free(task->request);
    diff_spec_clear(&task->diff);
    g_strfreev(task->paths);
    batch_free(task->batch);
    g_clear_error(&task->error);
}
DEFINE_SHARED(ProjectTask, project_task)

static void add_kernel(GPtrArray *rows, const BatchUnit *unit, const KernelSummary *kernel,
                       bool names_arch)
{
    g_autofree char *key = g_strjoin("\n", kernel->name, kernel->arch, unit->file, NULL);
    TableRow *row = table_rows_add(rows, key, kernel->label);
    take_string(&row->place, g_strjoin(" ", path_for_display(unit->file),
                                       names_arch ? kernel->arch : NULL, NULL));
    set_string(&row->spellings, kernel->spellings);
    set_string(&row->family, kernel->family);
    row->is_bad = *kernel->worse;
    set_string(&row->note, row->is_bad ? kernel->worse : kernel->remarks);
    row->has_verdict = true;
    row->verdict = kernel->figures.verdict;
    row->sides[OLD] = kernel->figures.sides[OLD];
    row->sides[NEW] = kernel->figures.sides[NEW];
    row->item = unit;
}

static int bad_first(const void *a, const void *b)
{
    return (*(TableRow *const *)b)->is_bad - (*(TableRow *const *)a)->is_bad;
}

static void list_rows(ProjectScreen *screen)
{
    const Batch *batch = screen->shown->batch;
    g_autoptr(GPtrArray) units = batch ? batch_summaries(batch) : g_ptr_array_new();
    Overview overview = {.units = units, .has_many = true};
    bool names_arch = overview_has_several_archs(&overview);
    GPtrArray *rows = table_rows_new();
    for (unsigned i = 0; batch && i < batch->units->len; i++) {
        const UnitSummary *summary = batch_summary(batch, i);
        const BatchUnit *unit = batch->units->pdata[i];
        if (!summary)
            continue;
        FOR_EACH(const KernelSummary, kernel, summary->kernels)
            if (kernel->figures.verdict != VERDICT_IDENTICAL)
                add_kernel(rows, unit, kernel, names_arch);
        if (summary->state != UNIT_FAILED)
            continue;
        TableRow *row = table_rows_add(rows, "", "failed");
        take_string(&row->key, g_strconcat("\n\n", unit->file, NULL));
        set_string(&row->place, path_for_display(unit->file));
        take_string(&row->note, unit_error_line(summary));
        row->is_bad = true;
        row->item = unit;
    }
    g_ptr_array_sort(rows, bad_first);
    table_layer_set_rows(&screen->table, rows);
    take_string(&screen->tally, overview_tally(&overview));
}

static void take_news(void *data)
{
    ProjectTask *task = data;
    ProjectScreen *screen = task->screen;
    Viewer *viewer = screen->table.layer.viewer;
    screen->has_news = true;
    viewer_repaint(viewer);
    if (screen->shown == task)
        return;
    g_autoptr(ProjectTask) former G_GNUC_UNUSED = screen->shown;
    screen->shown = project_task_ref(task);
    list_rows(screen);
    for (int side = OLD; task->batch && side <= NEW; side++)
        if (task->batch->sides[side]->question.kind == ASK_TRUST && viewer_top(viewer) == screen)
            setup_ask(viewer, &task->batch->sides[side]->question);
}

static void post_news(unsigned index G_GNUC_UNUSED, void *data)
{
    static const TaskSteps steps = {.done = take_news,
                                    .destroy = (GDestroyNotify)project_task_unref};
    task_post(&steps, project_task_ref(data), ((ProjectTask *)data)->cancel);
}

static void work(void *data, GCancellable *cancel)
{
    ProjectTask *task = data;
    BatchOrder order = {.request = task->request,
                        .paths = task->paths,
                        .diff = &task->diff,
                        .report.launch = task->launch};
    task->batch = batch_new(&order, cancel, &task->error);
    g_autoptr(GArray) waiting = task->batch ? batch_waiting(task->batch) : NULL;
    task->wanted = waiting ? waiting->len : 0;
    task->began_at = g_get_monotonic_time();
    post_news(0, task);
    if (task->batch)
        batch_build(task->batch, cancel, post_news, task);
}

static void load(Layer *layer)
{
    static const TaskSteps steps = {.work = work, .destroy = (GDestroyNotify)project_task_unref};
    ProjectScreen *screen = (ProjectScreen *)layer;
    const ViewerOptions *options = layer->viewer->options;
    ProjectTask *task = g_atomic_rc_box_new(ProjectTask);
    *task = (ProjectTask){.screen = screen,
                          .cancel = g_object_ref(task_renew(&screen->building)),
                          .request = request_copy(options->request),
                          .diff = diff_spec_copy(options->diff),
                          .paths = g_strdupv(options->paths),
                          .launch = options->launch};
    task_start(&steps, task, task->cancel);
}

static void reload(Viewer *viewer)
{
    load(viewer_top(viewer));
}

/* Many units may end between two frames. */
static void take_rows(Layer *layer)
{
    ProjectScreen *screen = (ProjectScreen *)layer;
    if (screen->has_news)
        list_rows(screen);
    screen->has_news = false;
}

static void paint_header(const ProjectScreen *screen, Pen *pen)
{
    const Batch *batch = screen->shown ? screen->shown->batch : NULL;
    pen_text(pen, STYLE_TEXT, " The project  ");
    if (!batch)
        return;
    pen_printf(pen, STYLE_STRONG, "%s → %s", batch->sides[OLD]->title, batch->sides[NEW]->title);
    if (batch->sides[OLD]->assumes_flags || batch->sides[NEW]->assumes_flags)
        pen_text(pen, STYLE_WARNING, "  " ASSUMED_FLAGS);
    g_autoptr(GArray) waiting = batch_waiting(batch);
    unsigned wanted = screen->shown->wanted, done = wanted - waiting->len;
    g_autofree char *left = time_left(screen->shown->began_at, done, wanted);
    if (waiting->len)
        pen_printf(pen, STYLE_WARNING, "  %u of %u units%s…", done, wanted, left);
    else
        pen_printf(pen, STYLE_TEXT, "  %u unit%s compared", batch->units->len,
                   plural(batch->units->len));
}

static void paint(Layer *layer, Rect rect)
{
    ProjectScreen *screen = (ProjectScreen *)layer;
    Pen header = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_BAR);
    paint_header(screen, &header);
    Pen status = status_begin(layer->viewer, rect_take_rows(&rect, -1));
    if (!screen->shown || screen->shown->error) {
        draw_paragraph(rect, screen->shown ? STYLE_BAD : STYLE_DIM,
                       screen->shown ? screen->shown->error->message
                                     : "Looking for what has changed…");
        return;
    }
    for (const HandlerTable *table = layer->type->tables; table->handlers; table++)
        hints_paint(&status, layer, table->handlers);
    Pen pen = pen_begin(rect_take_rows(&rect, -1), 0, STYLE_TEXT);
    pen_printf(&pen, STYLE_DIM, " %s", screen->tally);
    const TableRow *row = kernel_table_row(&screen->table.table);
    pen = pen_begin(rect_take_rows(&rect, -1), 0, STYLE_TEXT);
    if (row)
        pen_printf(&pen, row->is_bad ? STYLE_BAD : STYLE_TEXT, " %s: %s", row->place, row->note);
    g_autoptr(GArray) waiting = batch_waiting(screen->shown->batch);
    table_layer_paint(&screen->table, rect,
                      waiting->len ? "no change so far" : "no kernel has changed");
}

static void make_sides(const Viewer *viewer, void *data, DiffTarget *sides[SIDE_COUNT])
{
    const ProjectScreen *screen = data;
    diff_spec_make_sides(viewer->options->diff, viewer->request, sides);
    if (!screen->has_old_side)
        g_clear_pointer(&sides[OLD], diff_target_free);
}

static void open_row(Viewer *viewer, const TableRow *row)
{
    ProjectScreen *screen = viewer_top(viewer);
    const BatchUnit *unit = row->item;
    g_auto(GStrv) parts = g_strsplit(row->key, "\n", 3);
    if (!row->has_verdict) {
        GPtrArray *lines = words_new();
        g_auto(GStrv) message = g_strsplit(unit->summary->error, "\n", -1);
        for (char **line = message; *line; line++)
            words_add_printf(lines, " %s", *line);
        pager_open(viewer, path_for_display(unit->file), lines, NULL);
    } else if (!unit->is_on_side[NEW]) {
        viewer_say(viewer, "%s was removed with all its kernels", path_for_display(unit->file));
    } else {
        screen->has_old_side = unit->is_on_side[OLD];
        /* A title such as "sm_90 entry 2" begins with the architecture. */
        g_auto(GStrv) title = g_strsplit(parts[1], " ", -1);
        set_string(&viewer->request->arch, title[0]);
        viewer->load_file(viewer, unit->file);
        if (g_strcmp0(title[1], "entry") == 0)
            set_string(&viewer->request->entry, title[2]);
        viewer_rebuild(viewer);
        diff_open(viewer, &(DiffSource){.make = make_sides, .data = screen}, NULL, parts[0]);
    }
}

static void clear(Layer *layer)
{
    ProjectScreen *screen = (ProjectScreen *)layer;
    task_cancel(&screen->building);
    table_layer_clear(layer);
    project_task_unref(screen->shown);
    g_free(screen->tally);
}

static const Handler handlers[] = {
    {ACTION_REBUILD, reload, .hint = "again"},
    {ACTION_CLOSE, .hint = "quit"},
    {0},
};

void project_open(Viewer *viewer)
{
    static const HandlerTable tables[] = {{table_handlers}, {handlers}, {0}};
    static const LayerType type = {.start_work = take_rows,
                                   .paint = paint,
                                   .handle = table_layer_handle,
                                   .tables = tables,
                                   .scroll = table_layer_scroll,
                                   .trusted = load,
                                   .clear = clear,
                                   .guide = &project_guide,
                                   .is_opaque = true,
                                   .takes_text = true};
    ProjectScreen *screen = table_layer_push(viewer, &type, sizeof *screen);
    screen->table.open = open_row;
    load(&screen->table.layer);
}
