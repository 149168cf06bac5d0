#include "ui/run/console.h"

#include "base/words.h"
#include "run/match.h"
#include "ui/viewer/clipboard.h"
#include "ui/widget/pager.h"
#include "ui/widget/places.h"

void console_keep_up(Console *console)
{
    Scroll *scroll = &console->panel.scroll;
    bool is_at_end = scroll->cursor >= scroll->count - 1;
    scroll->count = (int)console->transcript.lines->len;
    scroll_to(scroll, is_at_end ? scroll->count - 1 : scroll->cursor);
}

void console_toggle(Viewer *viewer)
{
    Console *console = viewer->console;
    panel_close(viewer->diagnostics);
    if (!console->title)
        viewer_say(viewer, "nothing has been run yet; %s runs the program",
                   keymap_hint(viewer->keymap, ACTION_RUN));
    console->panel.is_open = console->panel.has_focus = console->title && !console->panel.has_focus;
}

void console_paint(const Layer *layer, Rect rect)
{
    Console *console = layer->viewer->console;
    const Scroll *scroll = &console->panel.scroll;
    Pen title = panel_begin(&console->panel, &rect, console->title);
    if (console->task) {
        pen_printf(&title, STYLE_WARNING, "%s… %d s  ", phase_name(console->phase),
                   (int)((g_get_monotonic_time() - console->phase_began_at) / G_USEC_PER_SEC));
        hint_paint(&title, layer->viewer, ACTION_STOP, "stop");
    }
    if (console->panel.has_focus)
        hints_paint(&title, layer, console_handlers);
    else
        hint_paint(&title, layer->viewer, ACTION_OUTPUT, "come here");
    for (int row = scroll->top; row < scroll_end(scroll); row++) {
        const TranscriptLine *line = transcript_line(&console->transcript, row);
        bool is_cursor = row == scroll->cursor && console->panel.has_focus;
        Pen pen = pen_begin(rect, row - scroll->top, is_cursor ? STYLE_CURSOR : line->style);
        pen_text(&pen, STYLE_STRONG, is_cursor ? "▌" : " ");
        g_autofree char *valid = g_utf8_make_valid(line->text, -1);
        pen_code(&pen, valid, NULL, NULL, STYLE_TEXT, scroll->left);
    }
}

void console_go_to_fault(Viewer *viewer, const Fault *fault)
{
    View *view = viewer->view;
    FOR_EACH(const Kernel, kernel, view->listing->kernels) {
        if (fault->kernel && kernels_have_same_bits(kernel, fault->kernel)) {
            go_to_instruction(view, kernel, fault->instruction);
            viewer_explain(viewer, fault->detail);
            return;
        }
    }
    bool is_there = false;
    for (unsigned i = 0; !fault->kernel && !is_there && i < fault->frames->len; i++) {
        const FaultFrame *frame = &g_array_index(fault->frames, FaultFrame, i);
        is_there = frame->file && go_to_own_line(view, frame->file, frame->line);
    }
    if (fault->kernel)
        viewer_say(viewer, "stale: that kernel has changed since the check");
    else if (is_there)
        viewer_say(viewer, "this line is the sanitizer's; its instruction is not known");
    else
        viewer_say(viewer, "that has no place in this code");
}

static GPtrArray *lines_of(const Transcript *transcript, const char *indent)
{
    GPtrArray *lines = words_new();
    FOR_EACH_VALUE(const TranscriptLine, line, transcript->lines)
        words_add_printf(lines, "%s%s", indent, line->text);
    return lines;
}

/* NULL while there is no output. */
static const TranscriptLine *selected(const Console *console)
{
    const Scroll *scroll = &console->panel.scroll;
    return scroll->count ? transcript_line(&console->transcript, scroll->cursor) : NULL;
}

static void follow(Viewer *viewer)
{
    const TranscriptLine *line = selected(viewer->console);
    const Fault *fault = line ? line->fault : NULL;
    viewer->console->panel.has_focus = !fault;
    if (fault)
        console_go_to_fault(viewer, fault);
}

static bool has_faults(const Layer *layer)
{
    const GPtrArray *faults = layer->viewer->view->faults;
    return faults && faults->len;
}

static void show_in_full(Viewer *viewer)
{
    pager_open(viewer, viewer->console->title, lines_of(&viewer->console->transcript, " "), NULL);
}

static void yank(Viewer *viewer, int everything)
{
    const TranscriptLine *line = selected(viewer->console);
    g_autoptr(GPtrArray) lines = lines_of(&viewer->console->transcript, "");
    g_autofree char *all = words_join(lines, "\n");
    clipboard_copy(viewer, line && !everything ? line->text : all);
}

const Handler console_handlers[] = {
    {ACTION_FOLLOW, follow},
    {ACTION_FOLLOW, .is_enabled = has_faults, .hint = "go there"},
    {ACTION_ZOOM, show_in_full, .hint = "in full"},
    {ACTION_NEXT_PANE, .hint = "to the code"},
    {ACTION_CANCEL, .hint = "close"},
    {ACTION_YANK, .run_with = yank, .argument = false},
    {ACTION_YANK_ALL, .run_with = yank, .argument = true},
    {0},
};
