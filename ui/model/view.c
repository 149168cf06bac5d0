#include "ui/model/view.h"

#include "base/digest.h"
#include "base/task.h"
#include "base/words.h"
#include "listing/nearest.h"
#include "ui/model/links.h"
#include "ui/model/rows.h"

View *view_new(void)
{
    View *view = g_new(View, 1);
    *view = (View){.anchor = NO_ROW, .file = NO_FILE, .held = {FORM_SOURCE, FORM_PTX, FORM_SASS}};
    for (Form form = 0; form < FORM_LIMIT; form++) {
        view->panes[form].rows = g_array_new(FALSE, FALSE, sizeof(Row));
        view->panes[form].linked = g_array_new(FALSE, FALSE, sizeof(int));
    }
    return view;
}

void view_free(View *view)
{
    for (Form form = 0; form < FORM_LIMIT; form++) {
        g_array_unref(view->panes[form].rows);
        g_array_unref(view->panes[form].linked);
    }
    g_clear_pointer(&view->jumps, g_array_unref);
    g_clear_pointer(&view->breakpoints, g_ptr_array_unref);
    view_set_profile(view, NULL);
    view_set_faults(view, NULL, NULL);
    task_cancel(&view->measuring);
    task_cancel(&view->estimating);
    task_cancel(&view->heating);
    g_clear_pointer(&view->insight, insight_free);
    diff_free(view->changes);
    listing_unref(view->listing);
    text_unref(view->text);
    g_free(view->path);
    g_free(view->line_of_frame);
    g_free(view);
}

static void show_source(View *view, const char *path, Text *text, int file)
{
    Scroll *scroll = &view->panes[FORM_SOURCE].scroll;
    if (g_strcmp0(view->path, path) != 0)
        scroll->cursor = scroll->top = scroll->left = 0;
    set_string(&view->path, path);
    text_ref(text);
    text_unref(view->text);
    view->text = text;
    view->file = file;
    scroll->count = (int)text_line_count(text);
    scroll_to(scroll, scroll->cursor);
    g_clear_pointer(&view->line_of_frame, g_free);
    if (file == NO_FILE)
        return;

    const Sources *sources = view->listing->sources;
    view->line_of_frame = g_new0(uint32_t, sources->frames->len);
    for (FrameId id = NO_FRAME + 1; id < sources->frames->len; id++) {
        const Frame *frame = sources_frame(sources, id);
        view->line_of_frame[id] =
            frame->file == (uint32_t)file ? frame->line : view->line_of_frame[frame->caller];
    }
}

void view_set_file(View *view, uint32_t file)
{
    const SourceFile *source = sources_file(view->listing->sources, file);
    if (view->file != (int)file)
        show_source(view, source->path, source->text, (int)file);
}

void view_set_text(View *view, const char *path, Text *text)
{
    int file = view->listing ? sources_find_file(view->listing->sources, path) : NO_FILE;
    if (file != NO_FILE &&
        text_equal(text, sources_file(view->listing->sources, (uint32_t)file)->text))
        view_set_file(view, (uint32_t)file);
    else
        show_source(view, path, text, NO_FILE);
}

void view_set_kernel(View *view, const Kernel *kernel)
{
    if (!kernel || !view->kernel || !g_str_equal(kernel->key, view->kernel->key))
        view->held_depth = 0;
    view->kernel = kernel;
    view->kernel_version++;
    view->wants_peak = false;
    g_clear_pointer(&view->insight, insight_free);
    view->insight = kernel ? insight_new(view->listing, kernel) : NULL;
    view->chain = view->frame = NO_FRAME;
    for (Form form = FORM_PTX; form < FORM_LIMIT; form++) {
        rows_fill(view, form);
        g_array_set_size(view->panes[form].linked, 0);
        view->panes[form].scroll.cursor = view->panes[form].scroll.top = 0;
    }
}

void view_set_profile(View *view, Profile *profile)
{
    if (view->insight)
        insight_forget_runs(view->insight);
    profile_unref(view->profile);
    view->profile = profile_ref(profile);
}

void view_set_faults(View *view, GPtrArray *faults, Listing *checked)
{
    if (view->insight)
        insight_forget_runs(view->insight);
    g_clear_pointer(&view->faults, g_ptr_array_unref);
    listing_unref(view->checked);
    view->faults = faults ? g_ptr_array_ref(faults) : NULL;
    view->checked = listing_ref(checked);
}

const Heat *view_heat(const View *view)
{
    return view->profile && view->insight ? view->insight->heat : NULL;
}

/* Puts the cursor on a row, as far down the screen as it was `before`. */
static void restore_cursor(Scroll *scroll, Scroll before, int row)
{
    scroll->top = row - (before.cursor - before.top);
    scroll->left = before.left;
    scroll_to(scroll, row);
}

void view_set_shown(View *view, unsigned shown)
{
    view->shown = shown;
    view->anchor = NO_ROW;
    for (Form form = FORM_PTX; form < FORM_LIMIT; form++) {
        Scroll before = view->panes[form].scroll;
        uint32_t index = row_index(view, form, before.cursor);
        rows_fill(view, form);
        restore_cursor(&view->panes[form].scroll, before, row_of_index(view, form, index));
    }
    view_sync(view);
}

void view_set_height(View *view, int height)
{
    for (Form form = 0; form < FORM_LIMIT; form++) {
        Scroll *scroll = &view->panes[form].scroll;
        if (scroll->height == height)
            continue;
        scroll->height = height;
        scroll_to(scroll, scroll->cursor);
    }
}

int view_pane_of(const View *view, Form form)
{
    int pane = 0;
    while (pane < PANE_COUNT && view->held[pane] != form)
        pane++;
    return pane;
}

void view_hold(View *view, int pane, Form form)
{
    int other = view_pane_of(view, form);
    if (other < PANE_COUNT) {
        view->held[other] = view->held[pane];
    } else if (view->focus == view->held[pane]) {
        view->focus = form;
        view->anchor = NO_ROW;
    }
    view->held[pane] = form;
}

/* Where a line of the old side went; for one that is gone, the next that is left. */
static int32_t follow_line(const Sheet *sheet, int32_t line)
{
    for (unsigned row = sheet->row_of[OLD][line]; row < sheet->rows->len; row++)
        if (sheet_row(sheet, row)->lines[NEW] != UNMATCHED)
            return sheet_row(sheet, row)->lines[NEW];
    return (int32_t)sheet->sides[NEW]->lines->len - 1;
}

static uint32_t follow_index(KernelDiff *pair, Form form, uint32_t index)
{
    const Sheet *sheet = kernel_diff_sheet(pair, form);
    const Side *before = sheet->sides[OLD], *after = sheet->sides[NEW];
    if (!before->lines->len || !after->lines->len)
        return 0;
    if (form == FORM_SASS)
        return (uint32_t)follow_line(sheet, (int32_t)MIN(index, before->lines->len - 1));
    int32_t line = 0;
    while (line + 1 < (int32_t)before->lines->len && side_line(before, line)->number != index)
        line++;
    return side_line(after, follow_line(sheet, line))->number;
}

/* Moves a pane's cursor to where the code that it was on in the old kernel went. */
static void follow_cursor(View *view, Form form, KernelDiff *pair, Mark before)
{
    int row = kernel_diff_has_new_code(pair)
                  ? row_of_index(view, form, follow_index(pair, form, before.index))
                  : before.scroll.cursor;
    restore_cursor(&view->panes[form].scroll, before.scroll, row);
}

/* The kernel to show when the one in view has no successor. NULL if there are none. */
static const Kernel *kernel_for_cursor(const View *view)
{
    const Listing *listing = view->listing;
    int file = view->path ? sources_find_file(listing->sources, view->path) : NO_FILE;
    uint32_t line = (uint32_t)view->panes[FORM_SOURCE].scroll.cursor + 1;
    const Kernel *nearest =
        file == NO_FILE ? NULL : kernel_nearest(listing->kernels, (uint32_t)file, line);
    if (nearest || !listing->kernels->len)
        return nearest;
    return listing_kernel(listing, 0);
}

/* `last` is the kernel of the last whole listing that the one in view stands for. */
static void carry_kernel_over(View *view, const Kernel *last)
{
    Mark marks[FORM_LIMIT];
    for (Form form = 0; form < FORM_LIMIT; form++)
        marks[form] = (Mark){view->panes[form].scroll,
                             row_index(view, form, view->panes[form].scroll.cursor)};
    if (!view->is_preview) {
        view->parked_kernel = last;
        view->parked = marks[FORM_SASS];
    }
    KernelDiff *pair = diff_find(view->changes, last);
    const Kernel *successor = view->is_preview && view->kernel
                                  ? listing_find_symbol(view->listing, view->kernel->key)
                                  : NULL;
    if (!successor && pair)
        successor = pair->kernels[NEW];
    view_set_kernel(view, successor ? successor : kernel_for_cursor(view));
    if (!successor)
        return;
    for (Form form = FORM_PTX; form < view->listing->form_count; form++)
        if (form != FORM_SASS)
            follow_cursor(view, form, view->is_preview ? NULL : pair, marks[form]);
    if (view->is_preview && marks[FORM_SASS].scroll.count)
        follow_cursor(view, FORM_SASS, NULL, marks[FORM_SASS]);
    else if (last && last == view->parked_kernel && successor->length)
        follow_cursor(view, FORM_SASS, pair, view->parked);
}

void view_return_to_built_source(View *view)
{
    Scroll *scroll = &view->panes[FORM_SOURCE].scroll;
    Scroll before = *scroll;
    if (!view->listing || view->file != NO_FILE)
        return;
    const Sources *sources = view->listing->sources;
    int file = view->path ? sources_find_file(sources, view->path) : NO_FILE;
    if (file == NO_FILE) {
        /* That file gives no code any more. */
        view_set_file(view, view->listing->main_file);
        return;
    }
    unsigned line = align_line(view->text, sources_file(sources, (uint32_t)file)->text,
                               (unsigned)before.cursor + 1);
    view_set_file(view, (uint32_t)file);
    restore_cursor(scroll, before, (int)line - 1);
}

static uint64_t hash_code(const Kernel *kernel)
{
    if (!kernel || !kernel->code || !kernel->code->data)
        return 0;
    return XXH3_64bits(kernel->code->data, kernel->code->size);
}

/* The first changed instruction of the source line under the cursor. */
static void reveal_change(View *view)
{
    const Sheet *marks = rows_change_marks(view);
    Pane *pane = &view->panes[FORM_SASS];
    for (unsigned i = 0; marks && view->focus == FORM_SOURCE && i < pane->linked->len; i++) {
        int row = g_array_index(pane->linked, int, i);
        if (row_change(view, marks, row) >= marks->least_change) {
            scroll_jump(&pane->scroll, row);
            return;
        }
    }
}

void view_swap_listing(View *view, Listing *listing, Diff *changes, bool is_preview)
{
    g_autoptr(Listing) old_listing G_GNUC_UNUSED = view->listing;
    g_autoptr(Diff) old_changes = view->changes;
    const Kernel *last = view->kernel;
    if (view->is_preview) {
        const KernelDiff *pair = diff_find(old_changes, last);
        last = pair ? pair->kernels[OLD] : NULL;
    }
    uint64_t old_code = hash_code(view->kernel);
    view->listing = listing_ref(listing);
    view->changes = changes;
    view->anchor = NO_ROW;
    /* Basic forms take the panes of those that the listing does not have. */
    for (int pane = 0; pane < PANE_COUNT; pane++)
        for (Form form = FORM_COUNT; view->held[pane] >= listing->form_count;)
            if (view_pane_of(view, --form) == PANE_COUNT)
                view_hold(view, pane, form);
    carry_kernel_over(view, last);
    view->is_preview = is_preview;
    view->file = NO_FILE;
    view_return_to_built_source(view);
    view_sync_in_place(view);
    /* Not when the whole build only confirms what is there. */
    if (hash_code(view->kernel) != old_code)
        reveal_change(view);
}

void view_set_listing(View *view, Listing *listing, Diff *changes)
{
    view_swap_listing(view, listing, changes, false);
}
