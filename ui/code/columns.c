#include "ui/code/columns.h"

#include "analysis/glossary/explain.h"
#include "base/drawing.h"
#include "base/words.h"
#include "listing/control.h"
#include "report/estimates.h"
#include "ui/model/rows.h"

#include <string.h>

static const double warm_share = 0.03, hot_share = 0.15;

const Counters *row_counters(const View *view, Form form, int row)
{
    const Heat *heat = view->shown & SHOW_HEAT ? view_heat(view) : NULL;
    if (!heat || (form == FORM_SASS && !row_instruction(view, row)))
        return NULL;
    uint32_t index = row_index(view, form, row);
    if (form == FORM_SASS)
        return heat_of_instruction(heat, index);
    if (form == FORM_PTX)
        return heat_of_ptx_line(heat, index);
    return form == FORM_SOURCE ? heat_of_source_line(heat, (uint32_t)view->file, index) : NULL;
}

static double row_share(const View *view, const Counters *counters, Measure measure)
{
    return counters ? heat_share(view_heat(view), counters, measure) : 0;
}

void paint_heat(const View *view, Pen *pen, Form form, int row)
{
    if (!(view->shown & SHOW_HEAT) || !view_heat(view) || view_heat(view)->state != HEAT_FITS)
        return;
    const Counters *counters = row_counters(view, form, row);
    double share = row_share(view, counters, view->measure);
    if (share <= 0) {
        pen_text(pen, STYLE_DIM, "      ");
        return;
    }
    g_autofree char *amount = NULL;
    if (view->measure != MEASURE_SAMPLES)
        amount = count_abbreviate(heat_count(view_heat(view), counters, view->measure));
    else
        amount = share < 0.005 ? g_strdup(" ") : g_strdup_printf("%.0f%%", 100 * share);
    Style style = share >= warm_share ? STYLE_WARNING : STYLE_DIM;
    if (share >= hot_share)
        style = STYLE_BAD;
    pen_printf(pen, style, "%4s%s ", amount,
               share < 0.005 ? "·" : drawing_level((guint64)(1000 * share), 500));
}

void paint_sass_columns(const View *view, Pen *pen, int row)
{
    const Instruction *instruction = row_instruction(view, row);
    uint32_t index = row_index(view, FORM_SASS, row);
    const uint8_t *live = view->insight->analysis->live;
    if (view->shown & SHOW_PRESSURE && instruction && live) {
        unsigned most = MAX(view->kernel->own.resources[RESOURCE_REGISTERS], live[index]);
        pen_printf(pen, STYLE_NUMBER, "%3u%s ", live[index], drawing_level(live[index], most));
    } else if (view->shown & SHOW_PRESSURE) {
        pen_text(pen, STYLE_DIM, "     ");
    }
    if (view->shown & SHOW_CONTROL) {
        g_autofree char *code =
            instruction && control_is_known(view->kernel)
                ? control_code(control_decode(kernel_encoding(view->kernel, index)))
                : NULL;
        pen_printf(pen, STYLE_DIM, "%*s ", CONTROL_CODE_COLUMNS, code ? code : "");
    }
    if (view->shown & SHOW_BRANCHES) {
        unsigned depth = loop_depth(analysis_loops(view->insight->analysis), index);
        g_autoptr(GString) arrows = g_string_new("");
        arrows_draw(analysis_arrows(view->insight->analysis), index, !instruction, arrows);
        pen_printf(pen, STYLE_LABEL, "%c%s", depth && instruction ? '0' + MIN(depth, 9) : ' ',
                   arrows->str);
    }
}

static void add_note(Pen *pen, Style style, char *note)
{
    g_autofree char *owned = note;
    Pen right = pen_split_right(pen, text_columns(owned) + 2);
    pen_text(&right, STYLE_TEXT, " ");
    pen_text(&right, style, owned);
}

static void add_loop_note(const View *view, Pen *pen, uint32_t index)
{
    Analysis *analysis = view->insight->analysis;
    if (!analysis->estimates && !(view->shown & SHOW_BRANCHES))
        return;
    const CodeLoop *loop = loop_at(analysis_loops(analysis), index);
    if (!loop || loop->header != index)
        return;
    const LoopCost *cost =
        analysis->estimates ? estimates_of_loop(analysis->estimates, loop) : NULL;
    if (cost && !cost->unknown && !cost->is_spin)
        add_note(pen, STYLE_LABEL,
                 g_strdup_printf("%s%u cycles: %s", bound_sign(cost->is_floor ? AT_LEAST : EXACTLY),
                                 cost->cycles, cost->bound));
    if (view->shown & SHOW_BRANCHES)
        add_note(pen, STYLE_LABEL, g_strdup_printf("loop of %u", loop->size));
}

static void add_estimate_notes(const View *view, Pen *pen, Form form, uint32_t index)
{
    uint32_t file = (uint32_t)view->file;
    if (insight_is_on_chain(view->insight, form, file, index))
        add_note(pen, STYLE_FOUND, g_strdup("chain"));
    unsigned ways = insight_waste(view->insight, true, form, file, index);
    if (ways)
        add_note(pen, STYLE_BAD, g_strdup_printf("%u-way", ways));
    unsigned sectors = insight_waste(view->insight, false, form, file, index);
    if (sectors)
        add_note(pen, STYLE_WARNING, g_strdup_printf("%u sectors", sectors));
}

void paint_row_notes(const View *view, Pen *pen, Form form, int row, const char *text)
{
    if (!view->insight || (form == FORM_SOURCE && view->file == NO_FILE))
        return;
    uint32_t index = row_index(view, form, row);
    if (form == FORM_SASS && !row_instruction(view, row)) {
        add_loop_note(view, pen, index);
        return;
    }
    unsigned peak = form == FORM_SOURCE && view->shown & SHOW_PRESSURE
                        ? insight_line_peak(view->insight, (uint32_t)view->file, index)
                        : 0;
    if (peak)
        add_note(pen, STYLE_NUMBER, g_strdup_printf("%u live", peak));
    if (view->faults &&
        insight_has_fault(view->insight, view->faults, form, (uint32_t)view->file, index))
        add_note(pen, STYLE_ALERT, g_strdup("fault"));
    const Counters *counters = row_counters(view, form, row);
    if (view->measure != MEASURE_EXCESS && row_share(view, counters, MEASURE_EXCESS) >= warm_share)
        add_note(pen, STYLE_WARNING, g_strdup("excess"));
    /* The status line has this too, so it never hides code. */
    const char *stall = row_share(view, counters, MEASURE_SAMPLES) >= warm_share
                            ? counters_main_stall(counters, view->profile)
                            : NULL;
    if (stall && text_columns(text) + text_columns(stall) + 2 <= pen->end - pen->x)
        add_note(pen, STYLE_DIM, g_strdup(stall));
    add_estimate_notes(view, pen, form, index);
    int depth = insight_spill_depth(view->insight, form, (uint32_t)view->file, index);
    if (depth >= 0)
        add_note(pen, STYLE_BAD, depth ? g_strdup_printf("spill L%d", depth) : g_strdup("spill"));
}

static void restyle(uint8_t *styles, const char *text, Token token, bool is_written)
{
    memset(styles + (token.start - text), is_written ? STYLE_FOUND : STYLE_PICKED, token.length);
}

void style_traced(const View *view, Form form, int row, const char *text, uint8_t *styles)
{
    const Traced *traced = view->insight ? &view->insight->traced : NULL;
    if (!traced || !traced->name || traced->form != form)
        return;
    if (form == FORM_SASS) {
        Operands operands;
        operands_read(text, &operands);
        for (unsigned i = 0; i < operands.count; i++)
            if (registers_overlap(&operands.uses[i], &traced->use))
                restyle(styles, text, operands.uses[i].token, operands.uses[i].is_written);
        return;
    }
    bool continues = row_line(view, form, row).continues;
    Scanner scanner = {.at = text, .in_operands = continues};
    for (Token token; scan_token(&scanner, &token);)
        if (token_is(token, traced->name))
            restyle(styles, text, token, !continues && ptx_is_result(text, token.start));
}

static char *explain_row(const View *view, Form form, int row)
{
    const PtxLine *line = form == FORM_PTX ? row_ptx_line(view, row) : NULL;
    if (line && line->kind == PTX_INSTRUCTION)
        return explain_ptx(ptx_line(view->kernel->module->ptx, line->statement)->text);
    if (form != FORM_SASS || !row_instruction(view, row))
        return g_strdup(form == FORM_SOURCE
                            ? "Move to the PTX or the SASS to have an instruction explained."
                            : "");
    uint32_t index = row_index(view, form, row);
    g_autofree char *meaning = explain_sass(view->listing, view->kernel, index);
    Analysis *analysis = view->insight->analysis;
    g_autofree char *cost = analysis->estimates ? accesses_describe(analysis, index) : g_strdup("");
    if (*cost)
        take_string(&meaning, g_strjoin(" · ", meaning, cost, NULL));
    g_autofree char *control =
        control_is_known(view->kernel)
            ? control_describe(control_decode(kernel_encoding(view->kernel, index)))
            : NULL;
    return g_strjoin(*meaning ? " · " : "", meaning, control, NULL);
}

void paint_explanation(const View *view, Rect rect)
{
    g_autofree char *text = explain_row(view, view->focus, view->panes[view->focus].scroll.cursor);
    Pen pen = pen_begin(rect, 0, STYLE_TITLE);
    pen_text(&pen, STYLE_TEXT, " ");
    pen_code(&pen, text, NULL, NULL, STYLE_TEXT, 0);
}
