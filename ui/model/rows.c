#include "ui/model/rows.h"

#include "listing/names/names.h"

#include <string.h>

static void add_row(View *view, Form form, uint32_t index)
{
    FormLine line = view->listing->forms[form].line(view->kernel, form, index);
    Row row = {.index = index, .frame = line.frame, .statement = line.statement};
    g_array_append_val(view->panes[form].rows, row);
}

static void add_ptx_lines(View *view, uint32_t first, uint32_t end)
{
    static const unsigned needs[] = {[PTX_DIRECTIVE] = SHOW_DIRECTIVES,
                                     [PTX_LOC] = SHOW_LOCATIONS,
                                     [PTX_DEBUG] = SHOW_DEBUG_SECTIONS};
    for (uint32_t number = first; number < end; number++) {
        PtxKind kind = ptx_line(view->kernel->module->ptx, number)->kind;
        if (kind >= PTX_HEADING || view->shown & needs[kind])
            add_row(view, FORM_PTX, number);
    }
}

/* The kernel's functions, then what the toggles ask for of the lines between functions. */
static void fill_ptx(View *view)
{
    const Ptx *ptx = view->kernel->module->ptx;
    FOR_EACH(const PtxFunction, function, view->kernel->ptx_functions)
        add_ptx_lines(view, function->first, function->last + 1);
    if (!(view->shown & (SHOW_DIRECTIVES | SHOW_LOCATIONS | SHOW_DEBUG_SECTIONS)))
        return;
    uint32_t gap = 1;
    FOR_EACH(const PtxFunction, function, ptx->functions) {
        add_ptx_lines(view, gap, function->first);
        gap = function->last + 1;
    }
    add_ptx_lines(view, gap, ptx->lines->len);
}

static void fill_sass(View *view)
{
    const Kernel *kernel = view->kernel;
    uint32_t count = view->shown & SHOW_PADDING ? kernel->instructions->len : kernel->length;
    const Label *labels = (const Label *)kernel->labels->data;
    unsigned label = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (; label < kernel->labels->len && labels[label].instruction <= i; label++) {
            Row row = {.index = label, .is_label = true};
            if (!g_str_equal(labels[label].name, kernel->symbol))
                g_array_append_val(view->panes[FORM_SASS].rows, row);
        }
        if (!(view->shown & SHOW_ONE_KIND) ||
            mix_kind_of(kernel_instruction(kernel, i)->text) == view->kind)
            add_row(view, FORM_SASS, i);
    }
}

void rows_fill(View *view, Form form)
{
    Pane *pane = &view->panes[form];
    g_array_set_size(pane->rows, 0);
    /* Only the PTX and the SASS have toggles. */
    if (view->kernel && form == FORM_PTX) {
        fill_ptx(view);
    } else if (view->kernel && form == FORM_SASS) {
        fill_sass(view);
    } else if (view->kernel && form < view->listing->form_count) {
        g_autoptr(GArray) indices = view->listing->forms[form].indices(view->kernel, form);
        FOR_EACH_VALUE(const uint32_t, index, indices)
            add_row(view, form, *index);
    }
    pane->scroll.count = (int)pane->rows->len;
}

static const Row *row_at(const View *view, Form form, int row)
{
    const GArray *rows = view->panes[form].rows;
    return row >= 0 && row < (int)rows->len ? &g_array_index(rows, Row, row) : NULL;
}

static const Label *row_label(const View *view, int row)
{
    const Row *at = row_at(view, FORM_SASS, row);
    return at && at->is_label ? &g_array_index(view->kernel->labels, Label, at->index) : NULL;
}

const Instruction *row_instruction(const View *view, int row)
{
    const Row *at = row_at(view, FORM_SASS, row);
    return at && !at->is_label ? kernel_instruction(view->kernel, at->index) : NULL;
}

const PtxLine *row_ptx_line(const View *view, int row)
{
    const Row *at = row_at(view, FORM_PTX, row);
    return at ? ptx_line(view->kernel->module->ptx, at->index) : NULL;
}

FormLine row_line(const View *view, Form form, int row)
{
    const Row *at = row_at(view, form, row);
    if (!at || at->is_label)
        return (FormLine){.text = ""};
    return view->listing->forms[form].line(view->kernel, form, at->index);
}

FrameId row_frame(const View *view, Form form, int row)
{
    const Row *at = row_at(view, form, row);
    return at ? at->frame : NO_FRAME;
}

uint32_t row_index(const View *view, Form form, int row)
{
    if (form == FORM_SOURCE)
        return (uint32_t)row + 1;
    const Row *at = row_at(view, form, row);
    if (!at)
        return 0;
    return at->is_label ? row_label(view, row)->instruction : at->index;
}

int row_of_index(const View *view, Form form, uint32_t index)
{
    if (form == FORM_SOURCE)
        return (int)index - 1;
    const GArray *rows = view->panes[form].rows;
    int best = (int)rows->len - 1;
    uint32_t best_distance = UINT32_MAX;
    for (unsigned i = 0; i < rows->len && best_distance; i++) {
        Row row = g_array_index(rows, Row, i);
        if (!row.is_label && row.index >= index && row.index - index < best_distance) {
            best = (int)i;
            best_distance = row.index - index;
        }
    }
    return best;
}

static const char *readable(const View *view, const char *text, GString *buffer)
{
    Readability readability = {!(view->shown & SHOW_MANGLED), !(view->shown & SHOW_HEX_FLOATS)};
    append_readable(g_string_truncate(buffer, 0), text, readability);
    return buffer->str;
}

const char *row_text(const View *view, Form form, int row, GString *buffer)
{
    if (form == FORM_SOURCE)
        return text_line(view->text, (unsigned)row + 1);
    if (!row_at(view, form, row))
        return "";
    if (form == FORM_PTX) {
        const PtxLine *line = row_ptx_line(view, row);
        bool is_flush = line->kind == PTX_LABEL || !g_ascii_isspace(*line->text);
        g_autoptr(GString) squeezed =
            g_string_new(is_flush && line->kind != PTX_INSTRUCTION ? "" : " ");
        append_squeezed(squeezed, line->text);
        return readable(view, squeezed->str, buffer);
    }
    const Label *label = form == FORM_SASS ? row_label(view, row) : NULL;
    if (label) {
        readable(view, label->name, buffer);
        return g_string_append_c(buffer, ':')->str;
    }
    const char *text = row_line(view, form, row).text;
    return strchr(text, '(') ? readable(view, text, buffer) : text;
}

const Sheet *rows_change_marks(const View *view)
{
    const KernelDiff *pair = diff_find(view->changes, view->kernel);
    /* For another architecture everything is new, which is not worth marking. */
    if (!pair || !g_str_equal(pair->listings[OLD]->arch, view->listing->arch))
        return NULL;
    bool was_unbuilt = pair->kernels[OLD] && !kernel_has_code(pair->kernels[OLD]);
    return was_unbuilt ? NULL : pair->sheets[FORM_SASS];
}

RowKind row_change(const View *view, const Sheet *marks, int row)
{
    uint32_t index = row_index(view, FORM_SASS, row);
    if (!marks || !row_instruction(view, row) || index >= view->kernel->length)
        return ROW_SAME;
    unsigned at = marks->row_of[NEW][index];
    return sheet_row_is_change(marks, at) ? sheet_row(marks, at)->kind : ROW_SAME;
}
