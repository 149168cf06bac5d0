#include "ui/run/console.h"

#include "base/words.h"
#include "run/identify.h"
#include "ui/viewer/clipboard.h"
#include "ui/widget/bars.h"
#include "ui/widget/pager.h"
#include "ui/widget/panel.h"
#include "ui/widget/places.h"

enum { LEAST_ROWS = 3, ROW_LIMIT = 10 };

void console_begin(Console *console, const char *title)
{
    transcript_clear(&console->transcript);
    *console = (Console){
        .is_open = true, .title = title, .is_busy = true, .phase_began_at = g_get_monotonic_time()};
    transcript_init(&console->transcript);
}

void console_follow(Console *console)
{
    Scroll *scroll = &console->scroll;
    bool is_at_end = scroll->cursor >= scroll->count - 1;
    scroll->count = (int)console->transcript.lines->len;
    scroll_to(scroll, is_at_end ? scroll->count - 1 : scroll->cursor);
}

void console_toggle(Viewer *viewer)
{
    Console *console = viewer->console;
    if (!console->title)
        viewer_say(viewer, "nothing has been run yet; %s runs the program",
                   keymap_hint(viewer->keymap, ACTION_RUN));
    console->is_open = console->has_focus = console->title && !console->has_focus;
}

int console_rows(const Console *console)
{
    return console->is_open ? CLAMP(console->scroll.count, LEAST_ROWS, ROW_LIMIT) + 1 : 0;
}

static void paint_title(const Viewer *viewer, Rect rect)
{
    const Console *console = viewer->console;
    Pen pen = pen_begin(rect, 0, STYLE_TITLE);
    pen_printf(&pen, console->has_focus ? STYLE_TITLE_FOCUSED : STYLE_TITLE, " %s ",
               console->title);
    pen_text(&pen, STYLE_TITLE, " ");
    if (console->is_busy) {
        pen_printf(&pen, STYLE_WARNING, "%s… %d s  ", phase_name(console->phase),
                   (int)((g_get_monotonic_time() - console->phase_began_at) / G_USEC_PER_SEC));
        paint_hints(&pen, viewer->keymap, (Hint[]){{ACTION_STOP, "stop"}, {0}});
    }
    if (console->has_focus && viewer->view->faults && viewer->view->faults->len)
        paint_hints(&pen, viewer->keymap, (Hint[]){{ACTION_FOLLOW, "go there"}, {0}});
    paint_hints(&pen, viewer->keymap,
                console->has_focus ? (Hint[]){{ACTION_ZOOM, "in full"},
                                              {ACTION_NEXT_PANE, "to the code"},
                                              {ACTION_CANCEL, "close"},
                                              {0}}
                                   : (Hint[]){{ACTION_OUTPUT, "come here"}, {0}});
}

void console_paint(Viewer *viewer, Rect rect)
{
    Console *console = viewer->console;
    Scroll *scroll = &console->scroll;
    paint_title(viewer, rect_take_rows(&rect, 1));
    scroll->height = rect.height;
    scroll->top = MIN(scroll->top, MAX(scroll->count - scroll->height, 0));
    scroll_to(scroll, scroll->cursor);
    for (int row = scroll->top; row < MIN(scroll->count, scroll->top + rect.height); row++) {
        const TranscriptLine *line = transcript_line(&console->transcript, row);
        bool is_cursor = row == scroll->cursor && console->has_focus;
        Pen pen = pen_begin(rect, row - scroll->top, is_cursor ? STYLE_CURSOR : line->style);
        pen_text(&pen, STYLE_STRONG, is_cursor ? "▌" : " ");
        g_autofree char *valid = g_utf8_make_valid(line->text, -1);
        pen_code(&pen, valid, NULL, NULL, STYLE_TEXT, scroll->left);
    }
}

void console_go_to_fault(Viewer *viewer, const Fault *fault)
{
    View *view = viewer->view;
    for (unsigned i = 0; fault->kernel && i < view->listing->kernels->len; i++) {
        const Kernel *kernel = listing_kernel(view->listing, i);
        if (identify_same_kernel(kernel, fault->kernel)) {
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
    viewer_explain(viewer, fault->kernel ? "stale: that kernel has changed since the check"
                           : is_there ? "this line is the sanitizer's; its instruction is not known"
                                      : "that has no place in this code");
}

static GPtrArray *lines_of(const Transcript *transcript, const char *indent)
{
    GPtrArray *lines = words_new();
    for (int row = 0; row < (int)transcript->lines->len; row++)
        words_add_printf(lines, "%s%s", indent, transcript_line(transcript, row)->text);
    return lines;
}

bool console_handle(Viewer *viewer, Rect rect, const Event *event)
{
    Console *console = viewer->console;
    Scroll *scroll = &console->scroll;
    Action action = panel_take_mouse(scroll, rect, event);
    const TranscriptLine *line =
        scroll->count ? transcript_line(&console->transcript, scroll->cursor) : NULL;
    if (action == ACTION_FOLLOW) {
        console->has_focus = !line || !line->fault;
        if (!console->has_focus)
            console_go_to_fault(viewer, line->fault);
    } else if (action == ACTION_ZOOM) {
        pager_open(viewer, console->title, lines_of(&console->transcript, " "), NULL);
    } else if (action == ACTION_YANK || action == ACTION_YANK_ALL) {
        g_autoptr(GPtrArray) lines = lines_of(&console->transcript, "");
        g_autofree char *all = words_join(lines, "\n");
        clipboard_copy(viewer, line && action == ACTION_YANK ? line->text : all);
    } else if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE) {
        console->has_focus = false;
    } else if (action == ACTION_CANCEL || action == ACTION_CLOSE) {
        console->is_open = console->has_focus = false;
    } else {
        return event->kind != EVENT_KEY || scroll_act(scroll, action, event->count);
    }
    return true;
}
