#include "ui/widget/table.h"

#include "diff/verdict.h"
#include "ui/model/search.h"
#include "ui/widget/figures.h"
#include "ui/widget/picker.h"

#include <string.h>

enum { GAP = 2, MARK_WIDTH = 2, INDENT = 2, LEAST_LABEL_WIDTH = 28 };

void *table_layer_push(Viewer *viewer, const LayerType *type, size_t size)
{
    TableLayer *layer = viewer_push(viewer, type, size);
    kernel_table_init(&layer->table);
    editline_init(&layer->query, "");
    return layer;
}

void table_layer_clear(Layer *layer)
{
    kernel_table_clear(&((TableLayer *)layer)->table);
    g_string_free(((TableLayer *)layer)->query.text, TRUE);
}

Scroll *table_layer_scroll(Layer *layer)
{
    return &((TableLayer *)layer)->table.scroll;
}

static void widen(int *width, const char *text)
{
    if (*text)
        *width = MAX(*width, text_columns(text) + GAP);
}

void table_layer_set_rows(TableLayer *layer, GPtrArray *rows)
{
    layer->label_width = layer->place_width = layer->verdict_width = 0;
    widen(&layer->label_width, "kernel");
    Metric metric;
    for (unsigned i = 1; metric_at(IN_TABLE, i, &metric); i++) {
        /* With room for the arrow of the sort. */
        layer->metric_widths[metric] = (int)strlen(metric_info(metric)->brief) + GAP + 1;
        FOR_EACH(const TableRow, row, rows) {
            g_autofree char *text = metric_format(row->sides, metric);
            widen(&layer->metric_widths[metric], text);
        }
    }
    FOR_EACH(const TableRow, row, rows) {
        widen(&layer->label_width, row->label);
        widen(&layer->place_width, row->place);
        widen(&layer->verdict_width, row->has_verdict ? verdict_name(row->verdict) : "");
    }
    layer->label_width += INDENT;
    kernel_table_set_rows(&layer->table, rows);
    viewer_repaint(layer->layer.viewer);
}

/* The widths in a room of some size. */
typedef struct {
    int label, place;
    unsigned metric_count;
} Columns;

static int figures_width(const TableLayer *layer, unsigned metric_count)
{
    int width = 1 + MARK_WIDTH + layer->verdict_width;
    Metric metric;
    for (unsigned i = 1; i <= metric_count && metric_at(IN_TABLE, i, &metric); i++)
        width += layer->metric_widths[metric];
    return width;
}

int table_layer_width(const TableLayer *layer)
{
    int note = 0;
    FOR_EACH(const TableRow, row, layer->table.rows)
        widen(&note, row->note);
    return figures_width(layer, ALL_METRICS) + layer->label_width + layer->place_width + note + 1;
}

/* The place gives way first, then the end of the label, then the last figures. */
static Columns fit_columns(const TableLayer *layer, int width)
{
    Columns columns = {.metric_count = ALL_METRICS};
    int least_label = MIN(layer->label_width, LEAST_LABEL_WIDTH);
    while (columns.metric_count > 1 &&
           width - figures_width(layer, columns.metric_count) < least_label)
        columns.metric_count--;
    int room = width - figures_width(layer, columns.metric_count);
    columns.place = MIN(layer->place_width, MAX(room - layer->label_width, room / 4));
    if (room - columns.place < least_label)
        columns.place = 0;
    columns.label = MIN(layer->label_width, room - columns.place);
    return columns;
}

static void paint_heading(Pen *pen, const KernelTable *table, int column, const char *text,
                          int width)
{
    bool is_sorted = table->sort == column;
    const char *arrow = table->is_reversed ? "↑" : "↓";
    g_autofree char *heading = g_strconcat(is_sorted ? arrow : "", text, NULL);
    Pen cell = pen_split_left(pen, width);
    pen_printf(&cell, STYLE_TITLE, "%*s", column == SORT_LABEL ? 0 : width - text_columns(heading),
               "");
    pen_text(&cell, is_sorted ? STYLE_TITLE_FOCUSED : STYLE_TITLE, heading);
}

static void paint_headings(const TableLayer *layer, Columns columns, Pen *pen)
{
    pen_split_left(pen, 1 + MARK_WIDTH + columns.place);
    paint_heading(pen, &layer->table, SORT_LABEL, "kernel", columns.label);
    pen_split_left(pen, layer->verdict_width);
    Metric metric;
    for (unsigned i = 1; i <= columns.metric_count && metric_at(IN_TABLE, i, &metric); i++)
        paint_heading(pen, &layer->table, (int)i, metric_info(metric)->brief,
                      layer->metric_widths[metric]);
}

/* The end of a path says most. */
static void paint_place(Pen *pen, const char *place, int width)
{
    Pen cell = pen_split_left(pen, width);
    int excess = text_columns(place) + 1 - width;
    if (excess > 0)
        pen_text(&cell, STYLE_DIM, "…");
    pen_text(&cell, STYLE_DIM,
             excess > 0 && width > 1
                 ? g_utf8_offset_to_pointer(place, MIN(excess + 1, g_utf8_strlen(place, -1)))
                 : place);
}

static void paint_label(const TableLayer *layer, const TableLine *line, Pen *cell)
{
    const TableRow *row = line->row;
    const char *label = row->label;
    /* Below its heading, a row that is too long can do without the template's name. */
    if (line->is_in_group && text_columns(label) + INDENT >= cell->end - cell->x &&
        strchr(label, '<'))
        label = strchr(label, '<');
    pen_printf(cell, STYLE_TEXT, "%*s", line->is_in_group ? INDENT : 0, "");
    g_autofree char *fitted = label_for_width(label, cell->end - cell->x);
    g_autofree bool *marks = search_marks(fitted, layer->table.filter);
    pen_code(cell, fitted, NULL, marks, STYLE_FOUND, 0);
}

static void paint_line(const TableLayer *layer, Columns columns, const TableLine *line, Pen *pen)
{
    const TableRow *row = line->row;
    Pen marks = pen_split_left(pen, MARK_WIDTH);
    paint_place(pen, line->is_in_group ? "" : row->place, columns.place);
    if (line->group_size) {
        pen_text(&marks, STYLE_DIM, line->is_folded ? "+" : "-");
        pen_text(pen, STYLE_STRONG, row->family);
        pen_printf(pen, STYLE_DIM, "  %u instantiations", line->group_size);
        return;
    }
    pen_text(&marks, STYLE_WARNING, row->is_marked ? ">" : "");
    pen_text(&marks, STYLE_GOOD, row->is_best ? "*" : "");
    Pen cell = pen_split_left(pen, columns.label - 1);
    paint_label(layer, line, &cell);
    pen_split_left(pen, 1);
    bool has_figures =
        row->has_verdict || row->sides[NEW].values[METRIC_REGISTERS] != UNKNOWN_AMOUNT;
    if (has_figures) {
        cell = pen_split_left(pen, layer->verdict_width);
        pen_text(&cell, verdict_style(row->verdict),
                 row->has_verdict ? verdict_name(row->verdict) : "");
    }
    Metric metric;
    for (unsigned i = 1;
         has_figures && i <= columns.metric_count && metric_at(IN_TABLE, i, &metric); i++)
        paint_metric(pen, row->sides, metric, layer->metric_widths[metric]);
    pen_printf(pen, row->is_bad ? STYLE_BAD : STYLE_DIM, "  %s", row->note);
}

static void paint_query(const TableLayer *layer, Rect row)
{
    Pen pen = pen_begin(row, 0, STYLE_TEXT);
    g_autofree char *tally =
        g_strdup_printf(" %u/%u ", layer->table.match_count, layer->table.rows->len);
    Pen right = pen_split_right(&pen, text_columns(tally));
    pen_text(&right, STYLE_DIM, tally);
    pen_text(&pen, STYLE_STRONG, " > ");
    if (layer->is_typing)
        editline_paint(&layer->query, &pen);
    else
        pen_text(&pen, STYLE_TEXT, layer->table.filter);
}

void table_layer_paint(TableLayer *layer, Rect rect, const char *if_empty)
{
    KernelTable *table = &layer->table;
    if (layer->is_typing || *table->filter)
        paint_query(layer, rect_take_rows(&rect, 1));
    Columns columns = fit_columns(layer, rect.width);
    Pen pen = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TITLE);
    paint_headings(layer, columns, &pen);
    layer->list = rect;
    Scroll *scroll = &table->scroll;
    scroll->height = rect.height;
    scroll_to(scroll, scroll->cursor);
    for (int row = scroll->top; row < scroll_end(scroll); row++) {
        pen = begin_row(rect, scroll, row, true);
        paint_line(layer, columns, &g_array_index(table->lines, TableLine, row), &pen);
    }
    if (!table->lines->len) {
        pen = pen_begin(rect, 0, STYLE_TEXT);
        pen_printf(&pen, STYLE_DIM, " %s", table->rows->len ? "no match" : if_empty);
    }
}

static void follow(Viewer *viewer)
{
    TableLayer *layer = viewer_top(viewer);
    const TableRow *row = kernel_table_row(&layer->table);
    layer->is_typing = layer->always_types;
    if (row)
        layer->open(viewer, row);
    else if (kernel_table_line(&layer->table))
        kernel_table_toggle_fold(&layer->table);
}

static void sort(Viewer *viewer, int direction)
{
    kernel_table_sort(&((TableLayer *)viewer_top(viewer))->table, direction);
}

static void begin_typing(Viewer *viewer)
{
    ((TableLayer *)viewer_top(viewer))->is_typing = true;
}

static bool has_filter(const Layer *layer)
{
    return *((const TableLayer *)layer)->table.filter != '\0';
}

static void clear_filter(Viewer *viewer)
{
    TableLayer *layer = viewer_top(viewer);
    g_string_truncate(layer->query.text, 0);
    layer->query.cursor = 0;
    kernel_table_filter(&layer->table, "");
}

const Handler table_handlers[] = {
    {ACTION_FOLLOW, follow, .hint = "open"},
    {ACTION_SEARCH, begin_typing, .hint = "filter"},
    {ACTION_RIGHT, .run_with = sort, .argument = 1, .hint = "sort"},
    {ACTION_LEFT, .run_with = sort, .argument = -1},
    {ACTION_REVERSE, .run_with = sort, .argument = 0},
    {ACTION_CANCEL, clear_filter, .is_enabled = has_filter},
    {0},
};

/* False for a key that has its usual meaning. */
static bool type_key(TableLayer *layer, Key key)
{
    if (key == PRESS_ESCAPE || key == PRESS_CONTROL('C')) {
        layer->is_typing = false;
        if (layer->always_types)
            viewer_close(&layer->layer);
        return true;
    }
    if (scroll_act(&layer->table.scroll, picker_movement(key), 0))
        return true;
    if (key == PRESS_LEFT || key == PRESS_RIGHT || !editline_press(&layer->query, key))
        return false;
    kernel_table_filter(&layer->table, layer->query.text->str);
    return true;
}

bool table_layer_handle(Layer *base, const Event *event)
{
    TableLayer *layer = (TableLayer *)base;
    Scroll *scroll = &layer->table.scroll;
    if (event->kind == EVENT_KEY)
        return layer->is_typing && type_key(layer, event->key);
    int clicked = scroll->top + event->y - layer->list.y;
    if (event->kind == EVENT_WHEEL) {
        scroll_window(scroll, event->rows);
    } else if (rect_contains(layer->list, event->x, event->y) && clicked < scroll->count) {
        scroll_to(scroll, clicked);
        if (layer->always_types || event->kind == EVENT_DOUBLE_CLICK)
            follow(base->viewer);
    }
    return true;
}
