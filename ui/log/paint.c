#include "ui/log/paint.h"

#include "base/path.h"
#include "base/words.h"
#include "diff/verdict.h"
#include "report/diffwords.h"
#include "ui/widget/bars.h"
#include "ui/widget/figures.h"

enum { METRIC_WIDTH = 14, FIGURES_WIDTH = VERDICT_WIDTH + LOG_METRIC_COUNT * METRIC_WIDTH + 1 };

static const char *why_no_step(const CommitResult *result)
{
    if (!result || result->is_provisional)
        return " …";
    if (result->needs_trust)
        return " needs your trust";
    return result->failure ? " does not build" : " no such kernel";
}

static char *verdict_text(const CommitResult *result, const KernelStep *step)
{
    if (!step->has_verdict)
        return g_strdup(result->needs_trust ? "needs your trust" : "");
    if (step->verdict == VERDICT_IDENTICAL && result->unseen->len)
        return g_strdup_printf("identical: %s", result->arch);
    return g_strdup(verdict_name(step->verdict));
}

static void paint_row(const LogScreen *log, int row, const KernelStep *step, Pen *pen)
{
    const Commit *commit = history_commit(log->history, (unsigned)row);
    const CommitResult *result = history_result(log->history, (unsigned)row);
    g_autofree char *date = commit_date(commit);
    pen_printf(pen, STYLE_LABEL, "%.*s ", SHORT_ID_LENGTH, commit->id);
    if (log->rect.width >= THREE_PANE_WIDTH)
        pen_printf(pen, STYLE_DIM, "%s ", date);
    Pen right = pen_split_right(pen, MIN(FIGURES_WIDTH, log->rect.width * 2 / 3));
    unsigned others = 0;
    for (unsigned i = 0; result && i < result->kernels->len; i++) {
        const KernelStep *other = result->kernels->pdata[i];
        others += other != step && other->has_verdict && other->verdict != VERDICT_IDENTICAL;
    }
    g_autofree char *aside =
        others ? g_strdup_printf(" %u other kernel%s ", others, plural(others)) : g_strdup(" ");
    bool is_provisional = result && result->is_provisional;
    if (is_provisional)
        set_string(&aside, " provisional ");
    bool has_aside = is_provisional || log->rect.width >= THREE_PANE_WIDTH;
    Pen note = pen_split_right(pen, has_aside ? text_columns(aside) : 1);
    pen_code(pen, commit->subject, NULL, NULL, STYLE_TEXT, log->scroll.left);
    pen_text(&note, STYLE_DIM, aside);
    if (!result || !step) {
        pen_text(&right, result && result->failure ? STYLE_BAD : STYLE_DIM, why_no_step(result));
        return;
    }
    g_autofree char *verdict = verdict_text(result, step);
    pen_printf(&right, verdict_style(step->verdict), " %-*s", VERDICT_WIDTH - 1, verdict);
    for (int metric = 0; metric < LOG_METRIC_COUNT; metric++)
        paint_metric(&right, step->metrics, metric, METRIC_WIDTH);
}

static void paint_trends(const GPtrArray *trace, Pen *pen)
{
    int columns = MAX((pen->end - pen->x) / LOG_METRIC_COUNT - METRIC_WIDTH - 2, 1);
    for (int metric = 0; metric < LOG_METRIC_COUNT; metric++) {
        g_autofree char *graph = history_trend(trace, metric);
        pen_printf(pen, STYLE_DIM, " %s ", metric_name(metric));
        pen_printf(pen, STYLE_LINE_1, "%s ",
                   g_utf8_offset_to_pointer(graph, MAX((int)trace->len - columns, 0)));
    }
}

void log_screen_paint(Layer *layer, Rect rect)
{
    LogScreen *log = (LogScreen *)layer;
    Pen header = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_BAR);
    pen_printf(&header, STYLE_TEXT, " History of %s  ", path_name(layer->viewer->request->file));
    pen_text(&header, STYLE_STRONG, log->kernel.label ? log->kernel.label : "");
    Pen status = status_begin(layer->viewer, rect_take_rows(&rect, -1));
    if (!log->history) {
        if (log->error)
            draw_paragraph(rect, STYLE_BAD, log->error);
        else
            draw_paragraph(rect, STYLE_DIM, "Reading the history…");
        return;
    }
    unsigned built = history_count_built(log->history);
    if (built < log->history->rows->len)
        pen_printf(&header, STYLE_WARNING, "  built %u of %u commits…", built,
                   log->history->rows->len);
    const CommitResult *result = history_result(log->history, (unsigned)log->scroll.cursor);
    g_autofree char *scope = result ? heading_scope(result->arch, result->unseen) : NULL;
    if (result && result->caveat_text)
        pen_printf(&header, STYLE_WARNING, "  %s", result->caveat_text);
    if (scope)
        pen_printf(&header, STYLE_WARNING, "  %s", scope);
    if (result && result->needs_trust)
        pen_printf(&status, STYLE_BAD, "this would run programs; %s shows which, and asks",
                   keymap_hint(layer->viewer->keymap, ACTION_FOLLOW));
    else if (result && result->failure)
        pen_text(&status, STYLE_BAD, result->failure);
    else
        hints_paint(&status, layer, layer->type->tables->handlers);

    g_autoptr(GPtrArray) trace = history_trace(log->history, log->kernel.name, log->kernel.label);
    if (log->bisection) {
        Pen line = pen_begin(rect_take_rows(&rect, -1), 0, STYLE_TEXT);
        pen_printf(&line, STYLE_WARNING, " %s", log->bisection);
    }
    Pen pen = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TEXT);
    paint_trends(trace, &pen);
    pen = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TITLE);
    Pen right = pen_split_right(&pen, MIN(FIGURES_WIDTH, rect.width * 2 / 3));
    pen_printf(&pen, STYLE_TITLE, " %s%d commits", log->history->is_cut_short ? "the last " : "",
               log->scroll.count);
    pen_printf(&right, STYLE_TITLE, " %-*s", VERDICT_WIDTH - 1, "verdict");
    for (int metric = 0; metric < LOG_METRIC_COUNT; metric++)
        pen_printf(&right, STYLE_TITLE, "%*s", METRIC_WIDTH, metric_name(metric));

    log->rect = rect;
    log->scroll.height = rect.height;
    scroll_to(&log->scroll, log->scroll.cursor);
    for (int row = log->scroll.top; row < scroll_end(&log->scroll); row++) {
        pen = begin_row(rect, &log->scroll, row, true);
        paint_row(log, row, trace->pdata[row], &pen);
    }
}
