#include "ui/diff/screen.h"

#include "base/words.h"
#include "compare/heading.h"
#include "diff/shown.h"
#include "diff/verdict.h"
#include "ui/code/commands.h"
#include "ui/code/panes.h"
#include "ui/diff/paint.h"
#include "ui/model/search.h"
#include "ui/viewer/clipboard.h"
#include "ui/viewer/editor.h"
#include "ui/widget/bars.h"
#include "ui/widget/picker.h"
#include "ui/widget/prompt.h"

enum { UNIFIED_BELOW_WIDTH = 110, ORIGIN_ROWS = 6, LEAST_HEIGHT_FOR_ORIGINS = 20 };

typedef struct {
    Layer layer;
    DiffSession session;
    char *caption, *preferred;
    void (*step)(Viewer *viewer, int direction);
    Scroll list;
    bool is_in_code; /* the focus, else it is in the list */
    Form form;
    Folds folds;
    Rect list_rect, code_rect;
} DiffScreen;

static const LayerType type;

static const GPtrArray *kernels_of(const DiffScreen *screen)
{
    return screen->session.outcome ? screen->session.outcome->kernels : NULL;
}

static KernelDiff *selected(const DiffScreen *screen)
{
    return screen->list.count ? kernels_of(screen)->pdata[screen->list.cursor] : NULL;
}

static void show_selected(DiffScreen *screen)
{
    folds_set_sheet(&screen->folds,
                    selected(screen) ? kernel_diff_sheet(selected(screen), screen->form) : NULL);
}

static bool is_named(const Kernel *kernel, const char *name)
{
    return g_str_equal(kernel->name, name) || g_str_equal(kernel->label, name);
}

static void select_by_name(DiffScreen *screen, const char *name, bool only_if_changed)
{
    for (int i = 0; name && i < screen->list.count; i++) {
        const KernelDiff *pair = kernels_of(screen)->pdata[i];
        if (is_named(kernel_diff_subject(pair), name) &&
            (!only_if_changed || pair->verdict != VERDICT_IDENTICAL))
            scroll_to(&screen->list, i);
    }
}

/* After a save, the same kernel stays selected and the cursor stays as far down. */
static void on_updated(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    const Outcome *previous = screen->session.previous;
    const KernelDiff *before = screen->list.count && !screen->preferred
                                   ? previous->kernels->pdata[screen->list.cursor]
                                   : NULL;
    Scroll code = screen->folds.scroll;
    screen->list.count = kernels_of(screen) ? (int)kernels_of(screen)->len : 0;
    scroll_to(&screen->list, 0);
    select_by_name(screen, before ? kernel_diff_subject(before)->name : screen->preferred, !before);
    g_clear_pointer(&screen->preferred, g_free);
    show_selected(screen);
    if (before && screen->is_in_code && code.cursor > screen->folds.scroll.cursor) {
        screen->folds.scroll.top = code.top;
        scroll_to(&screen->folds.scroll, code.cursor);
    }
}

static void paint_header(const DiffScreen *screen, Rect rect)
{
    const DiffSession *session = &screen->session;
    Pen pen = pen_begin(rect, 0, STYLE_BAR);
    pen_printf(&pen, STYLE_STRONG, " %s → %s", session->titles[OLD], session->titles[NEW]);
    if (session->is_busy)
        pen_text(&pen, STYLE_WARNING, "  building…");
    if (screen->caption)
        pen_printf(&pen, STYLE_TEXT, "  %s", screen->caption);
    if (!kernels_of(screen) || session->is_busy)
        return;
    DiffTarget *const *sides = session->outcome->sides;
    g_autofree char *after = heading_describe(sides[NEW], sides[OLD]);
    g_autofree char *before = sides[OLD] ? heading_describe(sides[OLD], sides[NEW]) : NULL;
    if (before && !g_str_equal(before, after))
        pen_printf(&pen, STYLE_TEXT, "  (%s → %s)", before, after);
    else
        pen_printf(&pen, STYLE_TEXT, "  (both %s)", after);
}

static void paint_notes(const Outcome *outcome, Rect *rect)
{
    if (outcome->scope) {
        Pen pen = pen_begin(rect_take_rows(rect, 1), 0, STYLE_TEXT);
        pen_printf(&pen, STYLE_WARNING, " Verdicts %s", outcome->scope);
    }
    for (int side = OLD; side <= NEW; side++) {
        for (unsigned i = 0; outcome->sides[side] && i < outcome->sides[side]->notes->len; i++) {
            Pen pen = pen_begin(rect_take_rows(rect, 1), 0, STYLE_TEXT);
            pen_printf(&pen, STYLE_WARNING, " %s", (char *)outcome->sides[side]->notes->pdata[i]);
        }
    }
}

static void paint_code(DiffScreen *screen, Rect rect)
{
    Pen pen = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TITLE);
    g_autofree char *remarks = kernel_diff_remarks(selected(screen));
    pen_printf(&pen, screen->is_in_code ? STYLE_TITLE_FOCUSED : STYLE_TITLE, " %s ",
               form_name(screen->form));
    pen_printf(&pen, STYLE_STRONG, " %s", remarks);
    bool has_origins =
        screen->form != FORM_SOURCE && rect.height >= LEAST_HEIGHT_FOR_ORIGINS - ORIGIN_ROWS;
    Rect origins = rect_take_rows(&rect, has_origins ? -ORIGIN_ROWS : 0);
    screen->code_rect = rect;
    screen->folds.scroll.height = rect.height;
    folds_set_unified(&screen->folds, rect.width < UNIFIED_BELOW_WIDTH);
    scroll_to(&screen->folds.scroll, screen->folds.scroll.cursor);
    paint_folds(&screen->folds, screen->layer.viewer->needle, screen->is_in_code, rect);
    paint_origins(&screen->folds, origins);
}

static void paint(Layer *layer, Rect rect)
{
    DiffScreen *screen = (DiffScreen *)layer;
    const Outcome *outcome = screen->session.outcome;
    paint_header(screen, rect_take_rows(&rect, 1));
    Pen status = status_begin(layer->viewer, rect_take_rows(&rect, -1));
    paint_hints(&status, layer->viewer->keymap,
                (Hint[]){{ACTION_CLOSE, "back"},
                         {ACTION_FOLLOW, screen->is_in_code ? "unfold" : "code"},
                         {ACTION_NEXT_CHANGE, "next change"},
                         {ACTION_NEXT_KERNEL, "next kernel"},
                         {ACTION_NEXT_PANE, "PTX, source"},
                         screen->step ? (Hint){ACTION_OLDER, "older"}
                                      : (Hint){ACTION_COMPARE, "compare with…"},
                         {0}});
    /* While it turns to other sides, the diff before must not pass for theirs. */
    if (!outcome || screen->preferred)
        return;
    paint_notes(outcome, &rect);
    if (!screen->list.count) {
        draw_paragraph(rect, STYLE_BAD,
                       outcome->error ? outcome->error : "Neither side has a kernel.");
        return;
    }
    screen->list.height = screen->is_in_code ? 1 : MIN(screen->list.count, MAX(rect.height / 3, 1));
    scroll_to(&screen->list, screen->list.cursor);
    screen->list_rect = rect_take_rows(&rect, screen->list.height + 1);
    paint_verdicts(outcome->kernels, &screen->list, !screen->is_in_code, screen->list_rect);
    paint_code(screen, rect);
}

static const char *text_of_row(void *data, int index, GString *buffer)
{
    const Sheet *sheet = data;
    g_string_truncate(buffer, 0);
    for (int side = OLD; side <= NEW; side++)
        if (sheet_row(sheet, (unsigned)index)->lines[side] != UNMATCHED)
            g_string_append_printf(
                buffer, "%s\n",
                side_line(sheet->sides[side], sheet_row(sheet, (unsigned)index)->lines[side])
                    ->text);
    return buffer->str;
}

static void search(DiffScreen *screen, int direction)
{
    const FoldRow *cursor = folds_cursor(&screen->folds);
    if (!cursor)
        return;
    Scroll all = {.count = (int)screen->folds.sheet->rows->len, .cursor = (int)cursor->row};
    int row = search_rows(&all, screen->layer.viewer->needle, direction, text_of_row,
                          (void *)screen->folds.sheet);
    screen->is_in_code = true;
    if (row < 0)
        viewer_say(screen->layer.viewer, "not found in this kernel");
    else
        folds_go_to(&screen->folds, (uint32_t)row);
}

static void on_search(Layer *layer, const char *needle)
{
    if (*needle)
        set_string(&layer->viewer->needle, needle);
    search((DiffScreen *)layer, 1);
}

static void step_change(DiffScreen *screen, int direction)
{
    bool was_in_code = screen->is_in_code;
    screen->is_in_code = true;
    if (!was_in_code || folds_step_change(&screen->folds, direction))
        return;
    int next = screen->list.cursor + direction;
    if (next < 0 || next >= screen->list.count ||
        ((KernelDiff *)kernels_of(screen)->pdata[next])->verdict == VERDICT_IDENTICAL) {
        viewer_say(screen->layer.viewer, "no more changes");
        return;
    }
    scroll_to(&screen->list, next);
    show_selected(screen);
}

static void yank(const DiffScreen *screen, bool everything)
{
    const Folds *folds = &screen->folds;
    g_autoptr(GString) text = g_string_new("");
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
    clipboard_copy(screen->layer.viewer, text->str);
}

static void edit(const DiffScreen *screen)
{
    const FoldRow *cursor = folds_cursor(&screen->folds);
    const Frame *frame = cursor ? origin_of(screen->folds.sheet, cursor->row, NEW) : NULL;
    const Listing *listing = selected(screen)->listings[NEW];
    const SourceFile *file =
        sources_file(listing->sources, frame ? frame->file : listing->main_file);
    editor_open(screen->layer.viewer, file->path, file->text, frame ? frame->line : 1);
}

static void on_kernel_chosen(Viewer *viewer, const char *name)
{
    DiffScreen *screen = viewer_find(viewer, &type);
    select_by_name(screen, name, false);
    show_selected(screen);
}

static void choose_among_kernels(const DiffScreen *screen)
{
    static const PickerType picker = {
        .title = "Kernels", .if_empty = "", .choose = on_kernel_chosen};
    GPtrArray *items = items_new();
    for (int i = 0; i < screen->list.count; i++) {
        const KernelDiff *pair = kernels_of(screen)->pdata[i];
        items_add(items, kernel_diff_subject(pair)->name, kernel_diff_subject(pair)->label,
                  verdict_name(pair->verdict))
            ->is_current = i == screen->list.cursor;
    }
    picker_open(screen->layer.viewer, &picker, items);
}

static void use_mouse(DiffScreen *screen, const Event *event)
{
    bool is_in_list = rect_contains(screen->list_rect, event->x, event->y);
    Scroll *scroll = is_in_list ? &screen->list : &screen->folds.scroll;
    if (event->kind == EVENT_WHEEL) {
        scroll_window(scroll, event->rows);
    } else if (is_in_list || rect_contains(screen->code_rect, event->x, event->y)) {
        scroll_to(scroll, scroll->top + MAX(event->y - (is_in_list ? screen->list_rect.y + 1
                                                                   : screen->code_rect.y),
                                            0));
        screen->is_in_code = !is_in_list;
        if (!is_in_list)
            folds_open(&screen->folds);
    }
}

static bool act(DiffScreen *screen, Action action, int count)
{
    int sign = action == ACTION_PREVIOUS_CHANGE || action == ACTION_PREVIOUS_KERNEL ||
                       action == ACTION_SEARCH_PREVIOUS
                   ? -1
                   : 1;
    if (action == ACTION_NEXT_CHANGE || action == ACTION_PREVIOUS_CHANGE)
        step_change(screen, sign);
    else if (action == ACTION_NEXT_KERNEL || action == ACTION_PREVIOUS_KERNEL)
        scroll_to(&screen->list,
                  (screen->list.cursor + sign + screen->list.count) % screen->list.count);
    else if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE)
        screen->form =
            (screen->form + (action == ACTION_NEXT_PANE ? FORM_COUNT - 1 : 1)) % FORM_COUNT;
    else if (action == ACTION_FOLLOW && screen->is_in_code)
        folds_open(&screen->folds);
    else if (action == ACTION_FOLLOW ||
             (screen->is_in_code && (action == ACTION_CLOSE || action == ACTION_CANCEL)))
        screen->is_in_code = action == ACTION_FOLLOW;
    else if (action == ACTION_ZOOM)
        folds_toggle(&screen->folds);
    else if (action == ACTION_SEARCH)
        prompt_open(&screen->layer, "/", "", on_search);
    else if (action == ACTION_SEARCH_NEXT || action == ACTION_SEARCH_PREVIOUS)
        search(screen, sign);
    else if (action == ACTION_YANK || action == ACTION_YANK_ALL)
        yank(screen, action == ACTION_YANK_ALL);
    else if (action == ACTION_EDIT)
        edit(screen);
    else if (action == ACTION_MIX)
        diff_session_explain(&screen->session, selected(screen));
    else if (action == ACTION_KERNELS)
        choose_among_kernels(screen);
    else
        return scroll_act(screen->is_in_code ? &screen->folds.scroll : &screen->list, action,
                          count);
    return true;
}

static bool handle(Layer *layer, const Event *event)
{
    DiffScreen *screen = (DiffScreen *)layer;
    if (screen->step && (event->action == ACTION_OLDER || event->action == ACTION_NEWER)) {
        screen->step(layer->viewer, event->action == ACTION_OLDER ? 1 : -1);
        return true;
    }
    if (screen->list.count && !screen->preferred) {
        int cursor = screen->list.cursor;
        Form form = screen->form;
        bool is_handled = event->kind == EVENT_KEY && act(screen, event->action, event->count);
        if (event->kind != EVENT_KEY)
            use_mouse(screen, event);
        if (screen->list.cursor != cursor || screen->form != form)
            show_selected(screen);
        if (is_handled)
            return true;
    }
    return run_build_command(layer, event->action);
}

static void built(Layer *layer)
{
    diff_session_refresh(&((DiffScreen *)layer)->session);
}

static void clear(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    diff_session_clear(&screen->session);
    folds_clear(&screen->folds);
    g_free(screen->caption);
    g_free(screen->preferred);
}

static const LayerType type = {
    .paint = paint, .handle = handle, .built = built, .clear = clear, .is_opaque = true};

void diff_open(Viewer *viewer, SideMaker make, const char *argument, const char *caption,
               void (*step)(Viewer *viewer, int direction))
{
    Layer *top = viewer->layers->pdata[viewer->layers->len - 1];
    DiffScreen *screen =
        top->type == &type ? (DiffScreen *)top : viewer_push(viewer, &type, sizeof *screen);
    if (!screen->session.owner) {
        screen->session = (DiffSession){.owner = &screen->layer, .updated = on_updated};
        screen->form = FORM_SASS;
        screen->folds.scroll.height = terminal_screen().height / 2;
    }
    const Kernel *kernel =
        selected(screen) ? kernel_diff_subject(selected(screen)) : viewer->view->kernel;
    set_string(&screen->preferred, kernel ? kernel->name : "");
    set_string(&screen->caption, caption);
    screen->step = step;
    diff_session_start(&screen->session, make, argument);
}

void diff_prefer(Viewer *viewer, const char *name)
{
    set_string(&((DiffScreen *)viewer_find(viewer, &type))->preferred, name);
}
