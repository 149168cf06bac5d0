#include "ui/model/navigate.h"

#include "base/words.h"
#include "listing/nearest.h"
#include "ui/model/links.h"
#include "ui/model/rows.h"
#include "ui/model/search.h"

#include <string.h>

enum { JUMP_LIMIT = 100 };

typedef struct {
    char *symbol;
    char *path;
    Form focus;
    Scroll scrolls[FORM_LIMIT];
} Jump;

static void jump_clear(void *pointer)
{
    Jump *jump = pointer;
    g_free(jump->symbol);
    g_free(jump->path);
}

void jumps_remember(View *view)
{
    if (!view->kernel)
        return;
    if (!view->jumps) {
        view->jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
        g_array_set_clear_func(view->jumps, jump_clear);
    }
    if (view->jumps->len == JUMP_LIMIT)
        g_array_remove_index(view->jumps, 0);
    Jump jump = {
        .symbol = g_strdup(view->kernel->key), .path = g_strdup(view->path), .focus = view->focus};
    for (int form = 0; form < FORM_LIMIT; form++)
        jump.scrolls[form] = view->panes[form].scroll;
    g_array_append_val(view->jumps, jump);
}

bool jumps_go_back(View *view)
{
    if (!view->jumps || !view->jumps->len)
        return false;
    const Jump *jump = &g_array_index(view->jumps, Jump, view->jumps->len - 1);
    const Kernel *kernel = listing_find_symbol(view->listing, jump->symbol);
    int file = sources_find_file(view->listing->sources, jump->path);
    if (kernel && kernel != view->kernel)
        view_set_kernel(view, kernel);
    if (file != NO_FILE)
        view_set_file(view, (uint32_t)file);
    for (int form = 0; form < FORM_LIMIT; form++) {
        view->panes[form].scroll.top = jump->scrolls[form].top;
        scroll_to(&view->panes[form].scroll, jump->scrolls[form].cursor);
    }
    view->focus = jump->focus < view->listing->form_count ? jump->focus : FORM_SOURCE;
    view->anchor = NO_ROW;
    g_array_set_size(view->jumps, view->jumps->len - 1);
    view_sync_in_place(view);
    return true;
}

void view_focus(View *view, Form form)
{
    view->focus = form;
    view->anchor = NO_ROW;
    view_sync_in_place(view);
}

void view_go_to_row(View *view, Form form, int row)
{
    if (form != view->focus)
        view->anchor = NO_ROW;
    view->focus = form;
    scroll_jump(view_scroll(view), row);
    view_sync(view);
}

void view_open_kernel(View *view, const Kernel *kernel)
{
    view_set_kernel(view, kernel);
    view->anchor = NO_ROW;
    FrameId first = kernel_first_frame(kernel, view->listing->sources);
    if (first) {
        const Frame *frame = sources_frame(view->listing->sources, first);
        Scroll *scroll = &view->panes[FORM_SOURCE].scroll;
        view_set_file(view, frame->file);
        scroll->top = (int)frame->line - 1 - scroll->height / 8;
        scroll_to(scroll, (int)frame->line - 1);
    } else if (view->focus == FORM_SOURCE) {
        /* From the source, the cursor would select another kernel at once. */
        view->focus = kernel->length || !kernel->ptx_functions->len ? FORM_SASS : FORM_PTX;
    }
    view_sync_in_place(view);
}

void view_open_file(View *view, uint32_t file)
{
    jumps_remember(view);
    view_set_file(view, file);
    view->anchor = NO_ROW;
    uint32_t line = view->kernel ? kernel_first_line_in(view->kernel, file) : 1;
    view_go_to_row(view, FORM_SOURCE, (int)line - 1);
}

const char *view_step_kernel(View *view, int direction)
{
    unsigned index;
    if (!view->kernel || view->listing->kernels->len < 2)
        return "there is no other kernel";
    GPtrArray *kernels = view->listing->kernels;
    g_ptr_array_find(kernels, view->kernel, &index);
    view_open_kernel(view,
                     kernels->pdata[(index + kernels->len + (unsigned)direction) % kernels->len]);
    return NULL;
}

const char *view_go_to(View *view, const char *place)
{
    const char *digits = after_prefix(place, "0x");
    Form form = digits ? FORM_SASS : view->focus;
    guint64 number;
    unsigned base = form == FORM_SASS ? 16 : 10;
    if (!g_ascii_string_to_unsigned(digits ? digits : place, base, 0, G_MAXINT, &number, NULL))
        return "type a line number, or an address like 0x1a0";
    int index = (int)number;
    if (form == FORM_SASS)
        index = view->kernel ? kernel_find_address(view->kernel, number) : NO_INSTRUCTION;
    if (index == NO_INSTRUCTION)
        return "no instruction of this kernel has that address";
    jumps_remember(view);
    view_go_to_row(view, form, row_of_index(view, form, (uint32_t)index));
    return NULL;
}

static const char *focused_row_text(void *data, int row, GString *buffer)
{
    const View *view = data;
    return row_text(view, view->focus, row, buffer);
}

const char *view_search(View *view, const char *needle, int direction)
{
    int row = search_rows(view_scroll(view), needle, direction, focused_row_text, view);
    if (row < 0)
        return "not found in this pane";
    jumps_remember(view);
    view_go_to_row(view, view->focus, row);
    return NULL;
}

/* Brings the nearest linked row that is out of view into it. */
static bool step_off_screen(Pane *pane, int direction)
{
    Scroll *scroll = &pane->scroll;
    int index = direction > 0 ? (int)pane->linked->len - pane_linked_below(pane)
                              : pane_linked_above(pane) - 1;
    if (index < 0 || index >= (int)pane->linked->len)
        return false;
    int row = g_array_index(pane->linked, int, index);
    scroll->top = direction > 0 ? row - 1 : row + 2 - scroll->height;
    scroll_to(scroll, row);
    return true;
}

const char *view_step_match(View *view, int direction)
{
    const char *no_more =
        direction > 0 ? "no more of this line below" : "no more of this line above";
    if (view->focus == FORM_SOURCE) {
        bool moved = false;
        for (int pane = 0; pane < PANE_COUNT; pane++)
            moved |= step_off_screen(&view->panes[view->held[pane]], direction);
        return moved ? NULL : no_more;
    }
    if (!view->frame)
        return "this code has no source line";
    const Frame *frame = sources_frame(view->listing->sources, view->frame);
    g_autofree bool *wanted =
        frames_through(view->listing->sources, frame->file, frame->line, frame->line);
    Scroll *scroll = view_scroll(view);
    for (int row = scroll->cursor + direction; row >= 0 && row < scroll->count; row += direction) {
        if (wanted[row_frame(view, view->focus, row)]) {
            scroll_jump(scroll, row);
            view_sync_in_place(view);
            return NULL;
        }
    }
    return no_more;
}

const char *view_step_change(View *view, int direction)
{
    const Scroll *scroll = &view->panes[FORM_SASS].scroll;
    const Sheet *marks = rows_change_marks(view);
    for (int step = view->focus == FORM_SASS; marks && step <= scroll->count && scroll->count;
         step++) {
        int row = (scroll->cursor + direction * step + scroll->count) % scroll->count;
        if (row_change(view, marks, row) != ROW_SAME &&
            row_change(view, marks, row - 1) == ROW_SAME) {
            view_go_to_row(view, FORM_SASS, row);
            return NULL;
        }
    }
    return "the last build added or changed no instruction of this kernel";
}

const char *view_to_caller(View *view)
{
    FrameId caller =
        view->frame ? sources_frame(view->listing->sources, view->frame)->caller : NO_FRAME;
    if (!caller)
        return "this code is not inlined";
    view_rest_on(view, caller);
    return NULL;
}

static FrameId callee_in_chain(const View *view, FrameId id)
{
    while (id && sources_frame(view->listing->sources, id)->caller != view->frame)
        id = sources_frame(view->listing->sources, id)->caller;
    return id;
}

const char *view_to_callee(View *view)
{
    FrameId callee = view->frame ? callee_in_chain(view, view->chain) : NO_FRAME;
    /* From the source, any of the line's code will do. */
    bool tries_all = view->frame && view->focus == FORM_SOURCE;
    for (Form form = listing_form_count(view->listing) - 1; tries_all && form > FORM_SOURCE;
         form--) {
        const GArray *linked = view->panes[form].linked;
        for (unsigned i = 0; !callee && i < linked->len; i++) {
            FrameId chain = row_frame(view, form, g_array_index(linked, int, i));
            if ((callee = callee_in_chain(view, chain)))
                view->chain = chain;
        }
    }
    if (!callee)
        return "nothing is inlined here";
    view_rest_on(view, callee);
    return NULL;
}

static int find_ptx_target(const View *view, const char *name)
{
    const Ptx *ptx = view->kernel->module->ptx;
    const PtxFunction *callee = ptx_function(ptx, name);
    if (callee && g_ptr_array_find(view->kernel->ptx_functions, callee, NULL))
        return (int)callee->first;
    const PtxFunction *own =
        ptx_function_at(ptx, row_index(view, FORM_PTX, view->panes[FORM_PTX].scroll.cursor));
    for (uint32_t number = own ? own->first : 1; own && number <= own->last; number++) {
        const char *text = ptx_line(ptx, number)->text;
        const char *rest = after_prefix(text + strspn(text, " \t{"), name);
        if (rest && *rest == ':')
            return (int)number;
    }
    return NO_INSTRUCTION;
}

static bool follow_name(View *view, Token token)
{
    g_autofree char *name = g_strndup(token.start, token.length);
    int index = view->focus == FORM_PTX
                    ? find_ptx_target(view, name)
                    : kernel_find_label(view->kernel, token.start, token.length);
    const Kernel *callee = listing_find_symbol(view->listing, name);
    if (index == NO_INSTRUCTION && !callee)
        return false;
    jumps_remember(view);
    if (index != NO_INSTRUCTION)
        view_go_to_row(view, view->focus, row_of_index(view, view->focus, (uint32_t)index));
    else
        view_open_kernel(view, callee);
    return true;
}

static bool follow_operands(View *view, const char *text, bool continues)
{
    Scanner scanner = {.at = text, .in_operands = continues};
    for (Token token; scan_token(&scanner, &token);)
        if (scanner.in_operands && (token.kind == TOKEN_LABEL || token.kind == TOKEN_NAME) &&
            follow_name(view, token))
            return true;
    return false;
}

/* The rightmost form on screen that has linked rows, or `otherwise`. */
static Form linked_form(const View *view, Form otherwise)
{
    for (int pane = PANE_COUNT - 1; pane >= 0; pane--)
        if (view->panes[view->held[pane]].linked->len)
            return view->held[pane];
    return otherwise;
}

/* Goes to the line's code, in another instantiation if the one in view has none. */
static const char *follow_source(View *view, uint32_t line)
{
    if (!view->kernel || view->file == NO_FILE)
        return "this line has no code";
    uint32_t file = (uint32_t)view->file;
    bool is_linked = linked_form(view, FORM_SOURCE) != FORM_SOURCE;
    const Kernel *kernel =
        is_linked ? view->kernel : kernel_nearest(view->listing->kernels, file, line);
    if (!is_linked && !(kernel && kernel_line_cost(kernel, file, line)))
        return "this line has no code";
    jumps_remember(view);
    if (kernel != view->kernel) {
        view_set_kernel(view, kernel);
        view_sync(view);
    }
    view_focus(view, linked_form(view, FORM_PTX));
    return NULL;
}

const char *view_follow(View *view)
{
    int cursor = view_scroll(view)->cursor;
    if (view->focus == FORM_SOURCE)
        return follow_source(view, (uint32_t)cursor + 1);
    const Instruction *instruction =
        view->focus == FORM_SASS ? row_instruction(view, cursor) : NULL;
    if (instruction && token_is(scan_opcode(instruction->text), "RET"))
        return jumps_go_back(view) ? NULL : "where this returns to depends on the caller";
    if (instruction && follow_operands(view, instruction->text, false))
        return NULL;
    /* A PTX call names its function on a later line. */
    const PtxLine *line = view->focus == FORM_PTX ? row_ptx_line(view, cursor) : NULL;
    for (uint32_t number = line && line->kind == PTX_INSTRUCTION ? line->statement : 0; number;
         number++) {
        const PtxLine *part = ptx_line(view->kernel->module->ptx, number);
        if (part->statement != line->statement)
            break;
        if (follow_operands(view, part->text, number != line->statement))
            return NULL;
    }
    return "this is not a branch or a call";
}

GString *view_copy(const View *view, bool whole_pane)
{
    int first = 0, last = view->panes[view->focus].scroll.count - 1;
    if (!whole_pane)
        view_selection(view, &first, &last);
    GString *text = g_string_new("");
    g_autoptr(GString) buffer = g_string_new("");
    for (int row = first; row <= last; row++) {
        const Instruction *instruction =
            view->focus == FORM_SASS ? row_instruction(view, row) : NULL;
        if (instruction)
            g_string_append_printf(text, "%04x  ", instruction->address);
        g_string_append_printf(text, "%s\n", row_text(view, view->focus, row, buffer));
    }
    return text;
}
