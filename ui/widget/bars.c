#include "ui/widget/bars.h"

#include "base/words.h"

void strip_add(Strip *strip, Style style, const char *format, ...)
{
    if (!strip->texts) {
        strip->texts = words_new();
        strip->styles = g_array_new(FALSE, FALSE, sizeof(Style));
    }
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(strip->texts, text);
    g_array_append_val(strip->styles, style);
    strip->columns += text_columns(text);
}

void strip_paint(const Strip *strip, Pen *pen)
{
    for (unsigned i = 0; strip->texts && i < strip->texts->len; i++)
        pen_text(pen, g_array_index(strip->styles, Style, i), strip->texts->pdata[i]);
}

void strip_clear(Strip *strip)
{
    g_clear_pointer(&strip->texts, g_ptr_array_unref);
    g_clear_pointer(&strip->styles, g_array_unref);
    strip->columns = 0;
}

void strip_add_metric(Strip *strip, const Metrics sides[SIDE_COUNT], Metric metric)
{
    const MetricInfo *info = metric_info(metric);
    int amount = sides[NEW].values[metric], change = metric_change(sides, metric);
    if (amount == UNKNOWN_AMOUNT)
        return;
    const char *unit = info->is_bytes && amount ? " B" : info->unit;
    if (info->is_bytes && amount && amount % 1024 == 0 && change % 1024 == 0) {
        unit = " KiB";
        amount /= 1024;
        change /= 1024;
    }
    Bound bound = sides[NEW].bounds[metric], old_bound = sides[OLD].bounds[metric];
    strip_add(strip, STYLE_TEXT, "  %s ", info->brief);
    strip_add(strip, STYLE_STRONG, "%s%d%s", bound_sign(bound), amount, unit);
    if (change && bound == EXACTLY && old_bound == EXACTLY)
        strip_add(strip, change > 0 ? STYLE_BAD : STYLE_GOOD, " (%+d)", change);
    else if (change)
        strip_add(strip, STYLE_TEXT, " (was %s%d)", bound_sign(old_bound), amount - change);
}

Pen status_begin(const Viewer *viewer, Rect rect)
{
    Pen pen = pen_begin(rect, 0, STYLE_BAR);
    g_auto(Strip) right = {0};
    const LiveState *state = live_state(viewer->live);
    if (state->is_building) {
        strip_add(&right, STYLE_WARNING, "  %s… %.1f s", stage_name(state->stage),
                  (double)(g_get_monotonic_time() - state->began_at) / G_USEC_PER_SEC);
    } else if (state->latest && state->latest->question.kind != ASK_UNIT) {
        Severity severity = state->latest->listing ? SEVERITY_WARNING : SEVERITY_ERROR;
        unsigned count = diagnostics_count(state->latest->diagnostics, severity);
        if (count)
            strip_add(&right, state->latest->listing ? STYLE_WARNING : STYLE_BAD, "  %u %s%s (%s)",
                      count, severity_name(severity), plural(count),
                      keymap_hint(viewer->keymap, ACTION_DIAGNOSTICS));
        if (state->latest->listing)
            strip_add(&right, STYLE_TEXT, "  built in %.1f s",
                      (double)state->latest->duration / G_USEC_PER_SEC);
    }
    if (rect.width >= TWO_PANE_WIDTH)
        strip_add(&right, STYLE_TEXT, "  %s help", keymap_hint(viewer->keymap, ACTION_HELP));
    strip_add(&right, STYLE_TEXT, " ");
    bool message_needs_it =
        viewer->message && text_columns(viewer->message) + right.columns >= rect.width;
    Pen end = pen_split_right(&pen, message_needs_it ? 0 : right.columns);
    strip_paint(&right, &end);
    pen_text(&pen, STYLE_TEXT, " ");
    if (viewer->message) {
        pen_text(&pen, STYLE_STRONG, viewer->message);
        pen.end = pen.x;
    }
    return pen;
}

int hint_columns(const char *key, const char *hint)
{
    return text_columns(key) + text_columns(hint) + 3;
}

void hint_paint(Pen *pen, const Viewer *viewer, Action action, const char *hint)
{
    const char *key = keymap_hint(viewer->keymap, action);
    if (hint_columns(key, hint) > pen->end - pen->x + 2)
        return;
    pen_text(pen, STYLE_STRONG, key);
    pen_printf(pen, STYLE_TEXT, " %s  ", hint);
}

void hints_paint(Pen *pen, const Layer *layer, const Handler *handlers)
{
    for (const Handler *handler = handlers; handler->action; handler++)
        if (handler->hint && (!handler->is_enabled || handler->is_enabled(layer)))
            hint_paint(pen, layer->viewer, handler->action, handler->hint);
}

void panel_close(Panel *panel)
{
    *panel = (Panel){.scroll = panel->scroll};
}

Pen panel_begin(Panel *panel, Rect *rect, const char *title)
{
    Pen pen = pen_begin(rect_take_rows(rect, 1), 0, STYLE_TITLE);
    pen_printf(&pen, panel->has_focus ? STYLE_TITLE_FOCUSED : STYLE_TITLE, " %s ", title);
    pen_text(&pen, STYLE_TITLE, " ");
    panel->scroll.height = rect->height;
    scroll_to(&panel->scroll, panel->scroll.cursor);
    return pen;
}
