#include "ui/widget/figures.h"

Style verdict_style(Verdict verdict)
{
    static const Style styles[] = {[VERDICT_IDENTICAL] = STYLE_DIM,
                                   [VERDICT_RENAMED_REGISTERS] = STYLE_MOVED,
                                   [VERDICT_CHANGED] = STYLE_WARNING,
                                   [VERDICT_ADDED] = STYLE_ADDED,
                                   [VERDICT_REMOVED] = STYLE_REMOVED};
    return styles[verdict];
}

void paint_metric(Pen *pen, const Metrics sides[SIDE_COUNT], Metric metric, int columns)
{
    g_autofree char *text = metric_format(sides, metric);
    int change = metric_change(sides, metric);
    const MetricInfo *info = metric_info(metric);
    Style style = info->is_waste && sides[NEW].values[metric] > 0 ? STYLE_WARNING : STYLE_TEXT;
    if (change)
        style = (change > 0) == info->more_is_better ? STYLE_GOOD : STYLE_BAD;
    pen_printf(pen, style, "%*s%s", MAX(columns - text_columns(text), 0), "", text);
}

Pen begin_row(Rect rect, const Scroll *scroll, int row, bool has_focus)
{
    Style cursor = has_focus ? STYLE_CURSOR : STYLE_LINKED;
    Pen pen = pen_begin(rect, row - scroll->top, row == scroll->cursor ? cursor : STYLE_TEXT);
    pen_text(&pen, STYLE_STRONG, row == scroll->cursor ? "▌" : " ");
    return pen;
}
