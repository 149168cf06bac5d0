#include "ui/setup/kernels.h"

#include "analysis/findings.h"
#include "base/task.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "pipeline/advice.h"
#include "ui/model/navigate.h"
#include "ui/setup/setup.h"
#include "ui/widget/bars.h"
#include "ui/widget/table.h"

#include <string.h>

typedef struct {
    TableLayer table;
    Listing *listing; /* that the rows are of */
    GArray *metrics;  /* of its kernels */
    GCancellable *analysing;
} KernelList;

void mark_clear(Viewer *viewer)
{
    g_clear_pointer(&viewer->marked.build, build_unref);
    g_clear_pointer(&viewer->marked.name, g_free);
}

bool kernel_is_marked(const Viewer *viewer, const Build *build, const Kernel *kernel)
{
    const Build *marked = viewer->marked.build;
    if (!marked || !build || !g_str_equal(viewer->marked.name, kernel->name))
        return false;
    return viewer->marked.is_variant ? marked == build : g_str_equal(marked->file, build->file);
}

void mark_kernel(Viewer *viewer, Build *build, const Kernel *kernel, bool is_variant)
{
    if (!build || !kernel) {
        viewer_say(viewer, "there is no kernel to mark until the build has ended");
        return;
    }
    bool was_marked = kernel_is_marked(viewer, build, kernel);
    mark_clear(viewer);
    if (was_marked) {
        viewer_say(viewer, "the mark is off");
        return;
    }
    viewer->marked.build = build_ref(build);
    viewer->marked.name = g_strdup(kernel->name);
    viewer->marked.is_variant = is_variant;
    viewer_say(viewer, "marked; go to another kernel, and %s compares the two",
               keymap_hint(viewer->keymap, ACTION_DIFF));
}

static void list_rows(KernelList *list)
{
    const Viewer *viewer = list->table.layer.viewer;
    const Build *build = live_state(viewer->live)->good;
    GPtrArray *rows = table_rows_new();
    for (unsigned i = 0; i < list->metrics->len; i++) {
        const Kernel *kernel = listing_kernel(list->listing, i);
        TableRow *row = table_rows_add(rows, kernel->key, kernel->label);
        set_string(&row->spellings, kernel->spellings);
        if (strchr(kernel->label, '<') && !list->listing->is_of_folder)
            take_string(&row->family, name_identifier(kernel->symbol));
        set_string(&row->note, kernel->is_entry ? "" : "function");
        if (list->listing->is_of_folder)
            set_string(&row->place, kernel->module->origin);
        row->sides[NEW] = g_array_index(list->metrics, Metrics, i);
        row->is_marked = kernel_is_marked(viewer, build, kernel);
    }
    for (unsigned i = 0; build && i < build->templates->len; i++) {
        const Template *template = build->templates->pdata[i];
        TableRow *row = table_rows_add(rows, template->name, template->name);
        set_string(&row->note,
                   template->is_proposal ? "not specialised yet" : "a template, not instantiated");
    }
    table_layer_set_rows(&list->table, rows);
}

typedef struct {
    KernelList *list;
    Listing *listing;
    Launch launch;
    GArray *metrics;
} Measuring;

static GArray *measure(const Listing *listing, Launch launch)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Metrics));
    for (unsigned i = 0; listing && i < listing->kernels->len; i++) {
        Metrics metrics = metrics_at_launch(listing_kernel(listing, i), launch);
        g_array_append_val(all, metrics);
    }
    return all;
}

static void analyse(void *data, GCancellable *cancel)
{
    Measuring *task = data;
    task->metrics = measure(task->listing, task->launch);
    FOR_EACH_VALUE(Metrics, metrics, task->metrics)
        if (!g_cancellable_is_cancelled(cancel))
            *metrics = metrics_with_analysis(
                task->listing, listing_kernel(task->listing, metrics_index), task->launch);
}

static void take_metrics(void *data)
{
    Measuring *task = data;
    g_array_unref(task->list->metrics);
    task->list->metrics = g_array_ref(task->metrics);
    list_rows(task->list);
}

static void measuring_free(void *data)
{
    Measuring *task = data;
    listing_unref(task->listing);
    g_clear_pointer(&task->metrics, g_array_unref);
    g_free(task);
}

/* The figures that take an analysis follow from another thread. */
static void take_listing(Layer *layer)
{
    static const TaskSteps steps = {analyse, take_metrics, measuring_free};
    KernelList *list = (KernelList *)layer;
    const View *view = layer->viewer->view;
    bool was_empty = !list->table.table.rows->len;
    listing_unref(list->listing);
    list->listing = listing_ref(view->listing);
    g_clear_pointer(&list->metrics, g_array_unref);
    list->metrics = measure(view->listing, view->launch);
    list_rows(list);
    if (was_empty && view->kernel && !*list->table.table.filter)
        kernel_table_select(&list->table.table, view->kernel->key);
    Measuring *task = g_new(Measuring, 1);
    *task =
        (Measuring){.list = list, .listing = listing_ref(view->listing), .launch = view->launch};
    task_start(&steps, task, task_renew(&list->analysing));
}

static void open_row(Viewer *viewer, const TableRow *row)
{
    viewer_close_top(viewer);
    const Listing *listing = viewer->view->listing;
    const Kernel *kernel = listing ? listing_find_symbol(listing, row->key) : NULL;
    if (!kernel) {
        prompt_instance(viewer, row->key);
        return;
    }
    jumps_remember(viewer->view);
    view_open_kernel(viewer->view, kernel);
}

static void mark_row(Viewer *viewer)
{
    KernelList *list = viewer_top(viewer);
    const TableRow *row = kernel_table_row(&list->table.table);
    if (!row || !list->listing)
        return;
    mark_kernel(viewer, live_state(viewer->live)->good,
                listing_find_symbol(list->listing, row->key), false);
    list_rows(list);
}

static void paint(Layer *layer, Rect screen)
{
    enum { FRAME = 2, OTHER_ROWS = 3, LEAST_WIDTH = 64, LEAST_ROWS = 8 };
    KernelList *list = (KernelList *)layer;
    const KernelTable *table = &list->table.table;
    int width = MAX(table_layer_width(&list->table), LEAST_WIDTH) + FRAME;
    int rows = (int)MAX(MAX(table->lines->len, table->rows->len), LEAST_ROWS);
    rect_take_rows(&screen, 1);
    rect_take_rows(&screen, -1);
    Rect room = draw_frame(rect_centred(screen, width, rows + OTHER_ROWS + FRAME), "Kernels");
    Pen foot = pen_begin(rect_take_rows(&room, -1), 0, STYLE_TEXT);
    pen_printf(&foot, STYLE_DIM, " type to filter  Enter open  ←→ sort  %s mark  Esc close",
               keymap_hint(layer->viewer->keymap, ACTION_MARK));
    table_layer_paint(&list->table, room, "there is none yet");
}

static void clear(Layer *layer)
{
    KernelList *list = (KernelList *)layer;
    task_cancel(&list->analysing);
    table_layer_clear(layer);
    listing_unref(list->listing);
    g_array_unref(list->metrics);
}

void choose_kernel(Viewer *viewer)
{
    static const Handler handlers[] = {{ACTION_MARK, mark_row}, {0}};
    static const HandlerTable tables[] = {{table_handlers}, {handlers}, {0}};
    static const LayerType type = {.paint = paint,
                                   .handle = table_layer_handle,
                                   .tables = tables,
                                   .scroll = table_layer_scroll,
                                   .previewed = take_listing,
                                   .built = take_listing,
                                   .clear = clear,
                                   .takes_text = true};
    KernelList *list = table_layer_push(viewer, &type, sizeof *list);
    list->table.open = open_row;
    list->table.always_types = list->table.is_typing = true;
    take_listing(&list->table.layer);
}
