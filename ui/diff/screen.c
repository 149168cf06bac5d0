#include "ui/diff/screen.h"

#include "base/path.h"
#include "base/words.h"
#include "diff/shown.h"
#include "diff/verdict.h"
#include "ui/diff/paint.h"
#include "ui/model/search.h"
#include "ui/viewer/clipboard.h"
#include "ui/viewer/editor.h"
#include "ui/widget/guide.h"
#include "ui/widget/picker.h"

#include <string.h>

/* After the list's cursor or the form has changed. */
static void show_selected(DiffScreen *screen)
{
    KernelDiff *pair = diff_screen_selected(screen);
    set_string(&screen->session.kernel, pair ? kernel_diff_subject(pair)->name : NULL);
    if (pair && screen->form >= pair->listings[NEW]->form_count)
        screen->form = FORM_SASS;
    /* Judging has lined up the SASS of every kernel. */
    bool has_rows = pair && (screen->form == FORM_SASS ||
                             g_hash_table_contains(screen->session.result->remarks, pair));
    folds_set_sheet(&screen->folds, has_rows ? kernel_diff_sheet(pair, screen->form) : NULL);
    if (pair)
        diff_session_prepare(&screen->session, pair);
}

/* For a key that works on the rows. One that was typed ahead of them waits, and is not lost. */
static Folds *rows_for_key(DiffScreen *screen)
{
    DiffResult *result = screen->session.result;
    KernelDiff *pair = diff_screen_selected(screen);
    if (!screen->folds.sheet) {
        g_hash_table_insert(result->remarks, pair, diff_result_prepare(result, pair));
        show_selected(screen);
    }
    return &screen->folds;
}

/* The selection may have moved on meanwhile. */
static void on_prepared(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    if (screen->session.is_turning)
        return;
    if (screen->folds.sheet)
        diff_session_prepare(&screen->session, diff_screen_selected(screen));
    else
        show_selected(screen);
}

static bool has_same_rows(const Sheet *a, const Sheet *b)
{
    return a && b && a->rows->len == b->rows->len && a->rows->len &&
           memcmp(a->rows->data, b->rows->data, a->rows->len * sizeof(DiffRow)) == 0;
}

/* After a save, the same kernel stays selected and the cursor stays as far down. */
static void on_updated(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    const DiffSession *session = &screen->session;
    const GPtrArray *kernels = session->result->kernels;
    bool keeps_place = screen->list.count && !session->is_turning && screen->is_in_code;
    bool confirms = screen->is_provisional && !session->is_turning;
    screen->is_provisional = session->result->is_provisional;
    Folds before = screen->folds;
    screen->folds = (Folds){.is_unified = before.is_unified,
                            .scroll.height = before.scroll.height,
                            .scroll.left = before.scroll.left};
    screen->list.count = kernels ? (int)kernels->len : 0;
    scroll_to(&screen->list, 0);
    if (kernels)
        scroll_to(&screen->list,
                  diff_result_find(session->result, session->kernel, session->is_turning));
    show_selected(screen);
    if (confirms && has_same_rows(before.sheet, screen->folds.sheet)) {
        /* What the user has unfolded stays so. */
        before.sheet = screen->folds.sheet;
        folds_clear(&screen->folds);
        screen->folds = before;
        return;
    }
    if (keeps_place && before.scroll.cursor > screen->folds.scroll.cursor) {
        screen->folds.scroll.top = before.scroll.top;
        scroll_to(&screen->folds.scroll, before.scroll.cursor);
    }
    folds_clear(&before);
}

static bool has_kernels(const Layer *layer)
{
    const DiffScreen *screen = (const DiffScreen *)layer;
    return screen->list.count && !screen->session.is_turning;
}

static bool is_in_code(const Layer *layer)
{
    return ((const DiffScreen *)layer)->is_in_code;
}

static bool is_in_list(const Layer *layer)
{
    return !is_in_code(layer);
}

static bool is_of_commit(const Layer *layer)
{
    return ((const DiffScreen *)layer)->session.source.step != NULL;
}

static bool is_of_no_commit(const Layer *layer)
{
    return !is_of_commit(layer);
}

static void select_kernel(DiffScreen *screen, int index)
{
    int before = screen->list.cursor;
    scroll_to(&screen->list, index);
    if (screen->list.cursor != before)
        show_selected(screen);
}

static const char *text_of_row(void *data, int index, GString *buffer)
{
    const Sheet *sheet = data;
    const DiffRow *row = sheet_row(sheet, (unsigned)index);
    g_string_truncate(buffer, 0);
    for (int side = OLD; side <= NEW; side++)
        if (row->lines[side] != UNMATCHED)
            g_string_append_printf(buffer, "%s\n",
                                   side_line(sheet->sides[side], row->lines[side])->text);
    return buffer->str;
}

static void search(Layer *layer, int direction)
{
    DiffScreen *screen = (DiffScreen *)layer;
    const FoldRow *cursor = has_kernels(layer) ? folds_cursor(rows_for_key(screen)) : NULL;
    if (!cursor)
        return;
    const Sheet *sheet = screen->folds.sheet;
    Scroll all = {.count = (int)sheet->rows->len, .cursor = (int)cursor->row};
    int row = search_rows(&all, layer->viewer->needle, direction, text_of_row, (void *)sheet);
    screen->is_in_code = true;
    if (row < 0)
        viewer_say(layer->viewer, "not found in this kernel");
    else
        folds_go_to(&screen->folds, (uint32_t)row);
}

static void step_change(Viewer *viewer, int direction)
{
    DiffScreen *screen = viewer_top(viewer);
    bool was_in_code = screen->is_in_code;
    screen->is_in_code = true;
    if (!was_in_code || folds_step_change(rows_for_key(screen), direction))
        return;
    int next = screen->list.cursor + direction;
    if (next < 0 || next >= screen->list.count ||
        ((KernelDiff *)screen->session.result->kernels->pdata[next])->verdict == VERDICT_IDENTICAL)
        viewer_say(viewer, "no more changes");
    else
        select_kernel(screen, next);
}

static void step_kernel(Viewer *viewer, int direction)
{
    DiffScreen *screen = viewer_top(viewer);
    select_kernel(screen,
                  (screen->list.cursor + direction + screen->list.count) % screen->list.count);
}

static void step_form(Viewer *viewer, int direction)
{
    DiffScreen *screen = viewer_top(viewer);
    int count = (int)diff_screen_selected(screen)->listings[NEW]->form_count;
    screen->form = (Form)(((int)screen->form + direction + count) % count);
    show_selected(screen);
}

static void step_commit(Viewer *viewer, int direction)
{
    const DiffSource *source = &((DiffScreen *)viewer_top(viewer))->session.source;
    source->step(source->data, direction);
}

static void move_focus(Viewer *viewer, int to_code)
{
    ((DiffScreen *)viewer_top(viewer))->is_in_code = to_code;
}

static void unfold(Viewer *viewer)
{
    folds_open(rows_for_key(viewer_top(viewer)));
}

static void toggle_folds(Viewer *viewer)
{
    folds_toggle(rows_for_key(viewer_top(viewer)));
}

static void explain(Viewer *viewer)
{
    DiffScreen *screen = viewer_top(viewer);
    if (screen->session.result->is_provisional)
        viewer_say(viewer, "this needs the whole builds, which are under way");
    else
        diff_session_explain(&screen->session, diff_screen_selected(screen));
}

static void append_place(GString *text, const DiffScreen *screen, const FoldRow *row)
{
    const KernelDiff *pair = diff_screen_selected(screen);
    const Frame *frame = origin_of(screen->folds.sheet, row->row, NEW);
    g_string_append_printf(text, "// %s", kernel_diff_subject(pair)->label);
    if (frame)
        g_string_append_printf(
            text, ", %s:%u",
            path_for_display(sources_file(pair->listings[NEW]->sources, frame->file)->path),
            frame->line);
    g_string_append_c(text, '\n');
}

static void yank(Viewer *viewer, int everything)
{
    const Folds *folds = rows_for_key(viewer_top(viewer));
    g_autoptr(GString) text = g_string_new("");
    if (folds_cursor(folds) && !everything)
        append_place(text, viewer_top(viewer), folds_cursor(folds));
    for (uint32_t index = 0; folds_cursor(folds) && index < folds->sheet->rows->len; index++) {
        const DiffRow *row = sheet_row(folds->sheet, index);
        bool is_wanted = everything ? folds->is_open[index] : index == folds_cursor(folds)->row;
        for (int side = sheet_row_is_change(folds->sheet, index) ? OLD : NEW;
             is_wanted && side <= NEW; side++) {
            if (row->lines[side] == UNMATCHED)
                continue;
            g_auto(ShownLine) line = sheet_show(folds->sheet, row, side);
            g_string_append_printf(text, "%c %5s  %s\n", row_sign(row, side), line.number,
                                   line.text);
        }
    }
    clipboard_copy(viewer, text->str);
}

static void edit(Viewer *viewer)
{
    DiffScreen *screen = viewer_top(viewer);
    const FoldRow *cursor = folds_cursor(rows_for_key(screen));
    const Frame *frame = cursor ? origin_of(screen->folds.sheet, cursor->row, NEW) : NULL;
    const Listing *listing = diff_screen_selected(screen)->listings[NEW];
    const SourceFile *file =
        sources_file(listing->sources, frame ? frame->file : listing->main_file);
    editor_open(viewer, file->path, file->text, frame ? frame->line : 1);
}

static void on_kernel_chosen(Viewer *viewer, const char *name)
{
    DiffScreen *screen = viewer_top(viewer);
    if (screen->list.count)
        select_kernel(screen, diff_result_find(screen->session.result, name, false));
}

static void list_kernels(Viewer *viewer)
{
    static const PickerType picker = {.title = "Kernels", .choose = on_kernel_chosen};
    const DiffScreen *screen = viewer_top(viewer);
    GPtrArray *items = items_new();
    for (int i = 0; i < screen->list.count; i++) {
        const KernelDiff *pair = screen->session.result->kernels->pdata[i];
        const Kernel *kernel = kernel_diff_subject(pair);
        Item *item = items_add(items, kernel->name, kernel->label, verdict_name(pair->verdict));
        item->is_current = i == screen->list.cursor;
    }
    picker_open(viewer, &picker, items);
}

static const Handler kernel_handlers[] = {
    {ACTION_CLOSE, .hint = "back"},
    {ACTION_CLOSE, .run_with = move_focus, .argument = false, .is_enabled = is_in_code},
    {ACTION_CANCEL, .run_with = move_focus, .argument = false, .is_enabled = is_in_code},
    {ACTION_FOLLOW, .run_with = move_focus, .argument = true, .is_enabled = is_in_list,
     .hint = "code", .help = "into this kernel's code"},
    {ACTION_FOLLOW, unfold, .is_enabled = is_in_code, .hint = "unfold",
     .help = "unfold these rows"},
    {ACTION_ZOOM, .run = toggle_folds, .help = "fold or unfold everything"},
    {ACTION_NEXT_CHANGE, .run_with = step_change, .argument = 1, .hint = "next change"},
    {ACTION_PREVIOUS_CHANGE, .run_with = step_change, .argument = -1},
    {ACTION_NEXT_KERNEL, .run_with = step_kernel, .argument = 1, .hint = "next kernel"},
    {ACTION_PREVIOUS_KERNEL, .run_with = step_kernel, .argument = -1},
    {ACTION_KERNELS, .run = list_kernels},
    {ACTION_NEXT_PANE, .run_with = step_form, .argument = -1, .hint = "PTX, source",
     .help = "the next form: SASS, PTX or source"},
    {ACTION_PREVIOUS_PANE, .run_with = step_form, .argument = 1},
    {ACTION_YANK, .run_with = yank, .argument = false},
    {ACTION_YANK_ALL, .run_with = yank, .argument = true},
    {ACTION_EDIT, .run = edit},
    {ACTION_MIX, .run = explain, .help = "the change in costs: registers, loops and mix"},
    {0},
};

static const Handler side_handlers[] = {
    {ACTION_OLDER, .run_with = step_commit, .argument = 1, .is_enabled = is_of_commit,
     .hint = "older"},
    {ACTION_NEWER, .run_with = step_commit, .argument = -1, .is_enabled = is_of_commit},
    {ACTION_COMPARE, .is_enabled = is_of_no_commit, .hint = "compare with…"},
    {0},
};

static const HandlerTable tables[] = {{kernel_handlers, has_kernels}, {side_handlers, NULL}, {0}};

static bool use_mouse(Layer *layer, const Event *event)
{
    DiffScreen *screen = (DiffScreen *)layer;
    if (event->kind == EVENT_KEY || !has_kernels(layer))
        return false;
    bool is_on_list = rect_contains(screen->list_rect, event->x, event->y);
    Scroll *scroll = is_on_list ? &screen->list : &screen->folds.scroll;
    int selected = screen->list.cursor;
    if (event->kind == EVENT_WHEEL) {
        scroll_window(scroll, event->rows);
    } else if (is_on_list || rect_contains(screen->code_rect, event->x, event->y)) {
        int first_y = is_on_list ? screen->list_rect.y + 1 : screen->code_rect.y;
        scroll_to(scroll, scroll->top + MAX(event->y - first_y, 0));
        screen->is_in_code = !is_on_list;
        if (!is_on_list)
            folds_open(&screen->folds);
    }
    if (screen->list.cursor != selected)
        show_selected(screen);
    return true;
}

static Scroll *focused_scroll(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    if (!has_kernels(layer))
        return NULL;
    return screen->is_in_code ? &rows_for_key(screen)->scroll : &screen->list;
}

static void scrolled(Layer *layer)
{
    if (is_in_list(layer))
        show_selected((DiffScreen *)layer);
}

static void clear(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    diff_session_clear(&screen->session);
    folds_clear(&screen->folds);
    g_free(screen->caption);
}

static const LayerType type = {.paint = diff_screen_paint,
                               .handle = use_mouse,
                               .tables = tables,
                               .scroll = focused_scroll,
                               .scrolled = scrolled,
                               .search = search,
                               .previewed = diff_session_glimpse,
                               .built = diff_session_refresh,
                               .clear = clear,
                               .guide = &diff_guide,
                               .is_opaque = true,
                               .offers_build = true};

const Kernel *diff_kernel_in_view(const Viewer *viewer)
{
    const DiffScreen *screen = viewer_find((Viewer *)viewer, &type);
    const Kernel *kernel = screen ? diff_session_kernel(&screen->session) : NULL;
    return kernel ? kernel : viewer->view->kernel;
}

void diff_open(Viewer *viewer, const DiffSource *source, const char *caption, const char *kernel)
{
    DiffScreen *screen = viewer_top(viewer);
    if (screen->session.layer.type != &type) {
        screen = viewer_push(viewer, &type, sizeof *screen);
        screen->session.updated = on_updated;
        screen->session.prepared = on_prepared;
        screen->form = FORM_SASS;
        screen->folds.scroll.height = terminal_screen().height / 2;
    }
    const KernelDiff *selected = diff_screen_selected(screen);
    const Kernel *in_view = selected ? kernel_diff_subject(selected) : viewer->view->kernel;
    if (!kernel && in_view)
        kernel = in_view->name;
    set_string(&screen->session.kernel, kernel);
    set_string(&screen->caption, caption);
    diff_session_start(&screen->session, source);
}
