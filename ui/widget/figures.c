#include "ui/widget/figures.h"

#include <string.h>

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

char *label_for_width(const char *label, int columns)
{
    GString *text = g_string_new("");
    size_t word = 0;
    bool fits = text_columns(label) <= columns;
    for (const char *at = label; *at; at++) {
        if (*at == '=' && !fits && word && strchr("<,", text->str[word - 1])) {
            g_string_truncate(text, word);
            continue;
        }
        g_string_append_c(text, *at);
        if (!g_ascii_isalnum(*at) && *at != '_')
            word = text->len;
    }
    return g_string_free(text, FALSE);
}
