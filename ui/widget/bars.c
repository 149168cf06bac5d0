#include "ui/widget/bars.h"

typedef struct {
    Style style;
    char *text;
} StripPiece;

static void piece_clear(void *piece)
{
    g_free(((StripPiece *)piece)->text);
}

void strip_add(Strip *strip, Style style, const char *format, ...)
{
    if (!strip->pieces) {
        strip->pieces = g_array_new(FALSE, FALSE, sizeof(StripPiece));
        g_array_set_clear_func(strip->pieces, piece_clear);
    }
    va_list arguments;
    va_start(arguments, format);
    StripPiece piece = {style, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(strip->pieces, piece);
    strip->columns += text_columns(piece.text);
}

void strip_paint(const Strip *strip, Pen *pen)
{
    if (strip->pieces)
        FOR_EACH_VALUE(const StripPiece, piece, strip->pieces)
            pen_text(pen, piece->style, piece->text);
}

void strip_clear(Strip *strip)
{
    g_clear_pointer(&strip->pieces, g_array_unref);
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

static void add_build_state(Strip *strip, const Viewer *viewer)
{
    const LiveState *state = live_state(viewer->live);
    if (state->is_building) {
        strip_add(strip, STYLE_WARNING, "  %s… %.1f s", stage_name(state->stage),
                  (double)(g_get_monotonic_time() - state->began_at) / G_USEC_PER_SEC);
        return;
    }
    if (!state->latest)
        return;
    Severity severity = state->latest->listing ? SEVERITY_WARNING : SEVERITY_ERROR;
    unsigned count = diagnostics_count(state->latest->diagnostics, severity);
    if (count)
        strip_add(strip, severity == SEVERITY_ERROR ? STYLE_BAD : STYLE_WARNING, "  %u %s%s (%s)",
                  count, severity_name(severity), plural(count),
                  keymap_hint(viewer->keymap, ACTION_DIAGNOSTICS));
    if (state->latest->listing)
        strip_add(strip, STYLE_TEXT, "  built in %.1f s",
                  (double)state->latest->duration / G_USEC_PER_SEC);
}

Pen status_begin(const Viewer *viewer, Rect rect)
{
    Pen pen = pen_begin(rect, 0, STYLE_BAR);
    g_auto(Strip) right = {0};
    add_build_state(&right, viewer);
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

void hint_paint(Pen *pen, const Viewer *viewer, Action action, const char *hint)
{
    pen_text(pen, STYLE_STRONG, keymap_hint(viewer->keymap, action));
    pen_printf(pen, STYLE_TEXT, " %s  ", hint);
}

void hints_paint(Pen *pen, const Layer *layer, const Handler *handlers)
{
    for (const Handler *handler = handlers; handler->action; handler++)
        if (handler->hint && (!handler->is_enabled || handler->is_enabled(layer)))
            hint_paint(pen, layer->viewer, handler->action, handler->hint);
}
