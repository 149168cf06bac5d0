#include "ui/widget/picker.h"

#include "base/task.h"
#include "ui/model/search.h"
#include "ui/widget/prompt.h"

enum { LEAST_WIDTH = 56, LEAST_ROWS = 6, FRAME_AND_QUERY_ROWS = 3 };

typedef struct {
    Layer layer;
    const PickerType *type;
    GPtrArray *items;
    Item typed;
    GPtrArray *matches; /* the best first */
    int label_width, detail_width;
    EditLine query;
    Scroll scroll;
    Rect list;
    bool is_finding;
} Picker;

static void item_free(void *pointer)
{
    Item *item = pointer;
    g_free(item->value);
    g_free(item->label);
    g_free(item->detail);
    g_free(item);
}

GPtrArray *items_new(void)
{
    return g_ptr_array_new_with_free_func(item_free);
}

Item *items_add(GPtrArray *items, const char *value, const char *label, const char *detail)
{
    Item *item = g_new(Item, 1);
    *item = (Item){.value = g_strdup(value)};
    item->label = g_strdup(label ? label : value);
    item->detail = g_strdup(detail ? detail : "");
    g_ptr_array_add(items, item);
    return item;
}

static int best_first(const void *left, const void *right)
{
    int a = (*(Item *const *)left)->score, b = (*(Item *const *)right)->score;
    return (a < b) - (a > b);
}

static int score(const PickerType *type, const Item *item, const char *query)
{
    if (type->score)
        return type->score(item, query);
    /* With free text on offer, a loose match would take the place of what was meant. */
    if (type->typed_label && *query && !search_text(item->label, query))
        return FUZZY_NO_MATCH;
    return fuzzy_score(item->label, query);
}

static void filter(Picker *picker)
{
    char *query = picker->query.text->str;
    int current = 0;
    bool has_query_itself = false;
    bool is_literal = picker->type->is_literal && picker->type->is_literal(query);
    g_ptr_array_set_size(picker->matches, 0);
    FOR_EACH(Item, item, picker->items) {
        item->score = is_literal ? FUZZY_NO_MATCH : score(picker->type, item, query);
        if (item->score == FUZZY_NO_MATCH)
            continue;
        has_query_itself |= g_str_equal(item->value, query);
        current = item->is_current && !*query ? (int)picker->matches->len : current;
        g_ptr_array_add(picker->matches, item);
    }
    g_ptr_array_sort(picker->matches, best_first);
    bool offers_query = picker->type->is_literal ? is_literal : picker->type->typed_label && *query;
    if (offers_query && !has_query_itself) {
        picker->typed =
            (Item){.value = query, .label = query, .detail = (char *)picker->type->typed_label};
        g_ptr_array_add(picker->matches, &picker->typed);
    }
    picker->scroll.count = (int)picker->matches->len;
    picker->scroll.top = 0;
    picker->scroll.cursor = current;
}

/* After items were added. */
static void measure(Picker *picker)
{
    FOR_EACH(const Item, item, picker->items) {
        picker->label_width = MAX(picker->label_width, text_columns(item->label));
        picker->detail_width = MAX(picker->detail_width, text_columns(item->detail));
    }
    filter(picker);
}

static void paint(Layer *layer, Rect screen)
{
    Picker *picker = (Picker *)layer;
    Rect room =
        rect_centred(screen, screen.width, MAX(screen.height - 4, MIN(screen.height, LEAST_ROWS)));
    Rect frame =
        rect_centred(room, MAX(picker->label_width + picker->detail_width + 8, LEAST_WIDTH),
                     MAX((int)picker->items->len, LEAST_ROWS) + FRAME_AND_QUERY_ROWS);
    picker->list = draw_frame(frame, picker->type->title);
    Pen pen = pen_begin(rect_take_rows(&picker->list, 1), 0, STYLE_TEXT);
    g_autofree char *tally = g_strdup_printf(" %u/%u ", picker->matches->len, picker->items->len);
    Pen right = pen_split_right(&pen, text_columns(tally));
    pen_text(&right, STYLE_DIM, tally);
    pen_text(&pen, STYLE_STRONG, " > ");
    editline_paint(&picker->query, &pen);

    Scroll *scroll = &picker->scroll;
    scroll->height = picker->list.height;
    scroll_to(scroll, scroll->cursor);
    for (int row = scroll->top; row < scroll_end(scroll); row++) {
        const Item *item = picker->matches->pdata[row];
        bool is_cursor = row == scroll->cursor;
        pen = pen_begin(picker->list, row - scroll->top, is_cursor ? STYLE_CURSOR : STYLE_TEXT);
        pen_text(&pen, STYLE_STRONG, is_cursor ? "▌" : " ");
        right = pen_split_right(&pen, MIN(text_columns(item->detail) + 2, picker->list.width / 2));
        pen_code(&pen, item->label, NULL, NULL, STYLE_TEXT, 0);
        pen_printf(&right, STYLE_DIM, " %s", item->detail);
    }
    if (!picker->matches->len) {
        pen = pen_begin(picker->list, 0, STYLE_TEXT);
        const char *reason = picker->items->len ? "no match" : picker->type->if_empty;
        reason = reason ? reason : "there is none yet";
        pen_printf(&pen, STYLE_DIM, " %s", picker->is_finding ? "looking…" : reason);
    }
}

static void choose(Picker *picker)
{
    if (!picker->matches->len)
        return;
    viewer_close(&picker->layer);
    const Item *item = picker->matches->pdata[picker->scroll.cursor];
    picker->type->choose(picker->layer.viewer, item->value);
}

Action picker_movement(Key key)
{
    if (key == PRESS_DOWN || key == PRESS_TAB || key == PRESS_CONTROL('N'))
        return ACTION_DOWN;
    if (key == PRESS_UP || key == PRESS_SHIFT_TAB || key == PRESS_CONTROL('P'))
        return ACTION_UP;
    if (key == PRESS_PAGE_DOWN)
        return ACTION_PAGE_DOWN;
    return key == PRESS_PAGE_UP ? ACTION_PAGE_UP : ACTION_NONE;
}

static bool handle(Layer *layer, const Event *event)
{
    Picker *picker = (Picker *)layer;
    int clicked = picker->scroll.top + event->y - picker->list.y;
    bool is_alone = layer->viewer->layers->len == 1; /* Esc never quits */
    if (event->kind == EVENT_WHEEL) {
        scroll_window(&picker->scroll, event->rows);
    } else if (event->kind != EVENT_KEY) {
        if (rect_contains(picker->list, event->x, event->y) && clicked < picker->scroll.count) {
            scroll_to(&picker->scroll, clicked);
            choose(picker);
        }
    } else if (event->key == PRESS_ENTER) {
        choose(picker);
    } else if ((event->key == PRESS_ESCAPE && !is_alone) || event->key == PRESS_CONTROL('C')) {
        viewer_close(layer);
    } else if (!scroll_act(&picker->scroll, picker_movement(event->key), 0)) {
        if (!editline_press(&picker->query, event->key))
            return false;
        filter(picker);
    }
    return true;
}

static void clear(Layer *layer)
{
    Picker *picker = (Picker *)layer;
    g_ptr_array_unref(picker->items);
    g_ptr_array_unref(picker->matches);
    g_string_free(picker->query.text, TRUE);
}

typedef struct {
    Picker *picker;
    const PickerType *type;
    Request *request;
    GPtrArray *items;
} ItemSearch;

static void find(void *data, GCancellable *cancel)
{
    ItemSearch *search = data;
    search->type->find(search->items, search->request, cancel);
}

static void found(void *data)
{
    ItemSearch *search = data;
    Picker *picker = search->picker;
    picker->is_finding = false;
    FOR_EACH(const Item, item, search->items)
        items_add(picker->items, item->value, item->label, item->detail)->is_current =
            item->is_current;
    measure(picker);
    if (!picker->items->len && picker->layer.viewer->layers->len == 1)
        viewer_give_up(picker->layer.viewer, picker->type->if_empty);
    viewer_repaint(picker->layer.viewer);
}

static void search_free(void *data)
{
    ItemSearch *search = data;
    request_free(search->request);
    g_ptr_array_unref(search->items);
    g_free(search);
}

static void list_if_empty(Layer *layer)
{
    Picker *picker = (Picker *)layer;
    if (!picker->type->list || picker->items->len)
        return;
    picker->type->list(picker->items, layer->viewer);
    measure(picker);
}

static void built(Layer *layer)
{
    if (((Picker *)layer)->type->is_question)
        viewer_close(layer);
    else
        list_if_empty(layer);
}

void picker_open(Viewer *viewer, const PickerType *type, GPtrArray *items)
{
    static const LayerType layer_type = {
        .paint = paint, .handle = handle, .built = built, .clear = clear, .takes_text = true};
    static const TaskSteps steps = {find, found, search_free};
    Picker *picker = viewer_push(viewer, &layer_type, sizeof *picker);
    picker->type = type;
    picker->items = items ? items : items_new();
    picker->matches = g_ptr_array_new();
    editline_init(&picker->query, "");
    measure(picker);
    list_if_empty(&picker->layer);
    if (type->find) {
        ItemSearch *search = g_new(ItemSearch, 1);
        *search = (ItemSearch){.picker = picker,
                               .type = type,
                               .request = request_copy(viewer->request),
                               .items = items_new()};
        picker->is_finding = true;
        task_start(&steps, search, picker->layer.cancel);
    }
}
