#include "ui/model/links.h"

#include "listing/nearest.h"
#include "ui/model/rows.h"

void view_selection(const View *view, int *first, int *last)
{
    int cursor = view->panes[view->focus].scroll.cursor;
    int anchor = view->anchor == NO_ROW ? cursor : view->anchor;
    *first = MIN(anchor, cursor);
    *last = MAX(anchor, cursor);
}

static int linked_row(const Pane *pane, int index)
{
    return g_array_index(pane->linked, int, index);
}

static int pane_linked_before(const Pane *pane, int row)
{
    int low = 0, high = (int)pane->linked->len;
    while (low < high) {
        int middle = (low + high) / 2;
        if (linked_row(pane, middle) < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int pane_linked_above(const Pane *pane)
{
    return pane_linked_before(pane, pane->scroll.top);
}

int pane_linked_below(const Pane *pane)
{
    return (int)pane->linked->len -
           pane_linked_before(pane, pane->scroll.top + pane->scroll.height);
}

bool pane_links(const Pane *pane, int row)
{
    int index = pane_linked_before(pane, row);
    return index < (int)pane->linked->len && linked_row(pane, index) == row;
}

static bool has_line(const Kernel *kernel, uint32_t file, uint32_t line)
{
    return kernel_line_cost(kernel, file, line) != NULL;
}

static const Kernel *first_that(const View *view, uint32_t line,
                                bool (*holds)(const Kernel *, uint32_t, uint32_t))
{
    if (holds(view->kernel, (uint32_t)view->file, line))
        return view->kernel;
    FOR_EACH(const Kernel, kernel, view->listing->kernels)
        if (holds(kernel, (uint32_t)view->file, line))
            return kernel;
    return NULL;
}

/* A template's instantiation stays selected on lines that only its siblings have code for. */
static bool is_sibling(const View *view, const Kernel *other)
{
    if (other->definition.frame && other->definition.frame == view->kernel->definition.frame)
        return true;
    FrameId ours = kernel_first_frame(view->kernel, view->listing->sources);
    return ours && ours == kernel_first_frame(other, view->listing->sources);
}

bool *frames_through(const Sources *sources, uint32_t file, uint32_t first, uint32_t last)
{
    bool *passes = g_new0(bool, sources->frames->len);
    for (FrameId id = NO_FRAME + 1; id < sources->frames->len; id++) {
        const Frame *frame = sources_frame(sources, id);
        passes[id] = passes[frame->caller] ||
                     (frame->file == file && frame->line >= first && frame->line <= last);
    }
    return passes;
}

/* The frame of a chain that is at the source pane's cursor, or NO_FRAME. */
static FrameId frame_at_source_cursor(const View *view, FrameId id)
{
    const Sources *sources = view->listing->sources;
    uint32_t line = row_index(view, FORM_SOURCE, view->panes[FORM_SOURCE].scroll.cursor);
    while (id && ((int)sources_frame(sources, id)->file != view->file ||
                  sources_frame(sources, id)->line != line))
        id = sources_frame(sources, id)->caller;
    return id;
}

/* A row's PTX statement or its frame; 0 if it has none. */
static uint32_t link_key(const Pane *pane, int row, bool by_statement)
{
    const Row *at = &g_array_index(pane->rows, Row, row);
    return by_statement ? at->statement : at->frame;
}

/* Also brings a linked row into view and leaves the cursor on it, ready for the focus. */
static void link_rows(Pane *pane, const bool *wanted, bool by_statement)
{
    g_array_set_size(pane->linked, pane->rows->len);
    int *linked = (int *)pane->linked->data;
    unsigned count = 0;
    for (int row = 0; row < (int)pane->rows->len; row++) {
        linked[count] = row;
        count += wanted[link_key(pane, row, by_statement)];
    }
    g_array_set_size(pane->linked, count);
    if (!count || pane_links(pane, pane->scroll.cursor))
        return;
    int index = pane_linked_above(pane);
    bool shows_one = index < (int)count && scroll_shows(&pane->scroll, linked_row(pane, index));
    scroll_jump(&pane->scroll, linked_row(pane, shows_one ? index : 0));
}

static void sync_from_source(View *view, int first, int last)
{
    uint32_t line = row_index(view, FORM_SOURCE, view_scroll(view)->cursor);
    const Kernel *kernel = first_that(view, line, has_line);
    if (kernel && is_sibling(view, kernel))
        kernel = view->kernel;
    kernel = kernel ? kernel : first_that(view, line, kernel_spans_line);
    if (kernel && kernel != view->kernel && view->anchor == NO_ROW)
        view_set_kernel(view, kernel);

    g_autofree bool *wanted = frames_through(view->listing->sources, (uint32_t)view->file,
                                             (uint32_t)first + 1, (uint32_t)last + 1);
    /* The chain that was walked here if it still applies, else that of the last form with one. */
    view->frame = frame_at_source_cursor(view, view->chain);
    for (Form form = view->listing->form_count - 1; form > FORM_SOURCE; form--) {
        link_rows(&view->panes[form], wanted, false);
        if (!view->frame) {
            view->chain = row_frame(view, form, view->panes[form].scroll.cursor);
            view->frame = frame_at_source_cursor(view, view->chain);
        }
    }
    if (!view->frame)
        view->chain = NO_FRAME;
}

/* Links another form of the code to those rows of the focused one. */
static void link_code(View *view, Form form, int first, int last)
{
    const FormType *forms = view->listing->forms;
    bool by_statement = forms[form].has_statements && forms[view->focus].has_statements;
    const GArray *keys =
        by_statement ? view->kernel->module->ptx->lines : view->listing->sources->frames;
    g_autofree bool *wanted = g_new0(bool, keys->len);
    for (int row = first; row <= last; row++)
        wanted[link_key(&view->panes[view->focus], row, by_statement)] = true;
    wanted[0] = false;
    link_rows(&view->panes[form], wanted, by_statement);
}

static void link_source(View *view)
{
    Pane *pane = &view->panes[FORM_SOURCE];
    g_array_set_size(pane->linked, 0);
    const Frame *frame = sources_frame(view->listing->sources, view->frame);
    if (view->frame)
        view_set_file(view, frame->file);
    if (view->file == NO_FILE)
        return;

    int first, last;
    view_selection(view, &first, &last);
    g_autofree bool *is_linked = g_new0(bool, pane->scroll.count + 1);
    for (int row = first; row <= last; row++) {
        bool is_cursor = row == view_scroll(view)->cursor;
        uint32_t line =
            is_cursor ? frame->line : view->line_of_frame[row_frame(view, view->focus, row)];
        if (line <= (uint32_t)pane->scroll.count)
            is_linked[line] = true;
    }
    for (int row = 0; row < pane->scroll.count; row++)
        if (is_linked[row + 1])
            g_array_append_val(pane->linked, row);
    if (view->frame && frame->line <= (uint32_t)pane->scroll.count)
        scroll_jump(&pane->scroll, (int)frame->line - 1);
}

static unsigned depth_of(const Sources *sources, FrameId id)
{
    unsigned depth = 0;
    for (; id; id = sources_frame(sources, id)->caller)
        depth++;
    return depth;
}

FrameId view_resting_frame(const View *view, FrameId id)
{
    const Sources *sources = view->listing->sources;
    if (view->held_depth) {
        for (unsigned depth = depth_of(sources, id); depth > view->held_depth; depth--)
            id = sources_frame(sources, id)->caller;
        return id;
    }
    for (FrameId each = id; each; each = sources_frame(sources, each)->caller)
        if (sources_frame(sources, each)->file == view->listing->main_file)
            return each;
    return sources_resting_frame(sources, id);
}

static void synchronise(View *view, bool prefers_source_cursor)
{
    /* A jump to a form that is not on screen shows it in the middle. */
    if (view_pane_of(view, view->focus) == PANE_COUNT)
        view_hold(view, PANE_COUNT / 2, view->focus);
    for (Form form = 0; form < FORM_LIMIT; form++)
        g_array_set_size(view->panes[form].linked, 0);
    int first, last;
    view_selection(view, &first, &last);
    if (!view->kernel || !view_scroll(view)->count ||
        (view->focus == FORM_SOURCE && view->file == NO_FILE)) {
        view->chain = view->frame = NO_FRAME;
    } else if (view->focus == FORM_SOURCE) {
        sync_from_source(view, first, last);
    } else {
        view->chain = row_frame(view, view->focus, view_scroll(view)->cursor);
        view->frame = prefers_source_cursor ? frame_at_source_cursor(view, view->chain) : NO_FRAME;
        if (!view->frame)
            view->frame = view_resting_frame(view, view->chain);
        for (Form form = FORM_PTX; form < view->listing->form_count; form++)
            if (form != view->focus)
                link_code(view, form, first, last);
        link_source(view);
    }
}

void view_sync(View *view)
{
    synchronise(view, false);
}

void view_sync_in_place(View *view)
{
    synchronise(view, true);
}

void view_rest_on(View *view, FrameId id)
{
    const Frame *frame = sources_frame(view->listing->sources, id);
    view->frame = id;
    view->held_depth = depth_of(view->listing->sources, id);
    if (view->focus != FORM_SOURCE) {
        link_source(view);
        return;
    }
    FrameId chain = view->chain;
    view->anchor = NO_ROW;
    view_set_file(view, frame->file);
    scroll_jump(view_scroll(view), (int)frame->line - 1);
    view_sync(view);
    view->chain = chain;
    view->frame = id;
}
