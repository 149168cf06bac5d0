#include "ui/diff/state.h"

#include "base/words.h"

KernelDiff *diff_screen_selected(const DiffScreen *screen)
{
    return screen->list.count ? screen->session.result->kernels->pdata[screen->list.cursor] : NULL;
}

void diff_screen_show_selected(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    KernelDiff *pair = diff_screen_selected(screen);
    set_string(&screen->session.kernel, pair ? kernel_diff_subject(pair)->name : NULL);
    /* Judging has lined up the SASS of every kernel. */
    bool has_rows = pair && (screen->form == FORM_SASS ||
                             g_hash_table_contains(screen->session.result->remarks, pair));
    folds_set_sheet(&screen->folds, has_rows ? kernel_diff_sheet(pair, screen->form) : NULL);
    if (pair)
        diff_session_prepare(&screen->session, pair);
}

Folds *diff_screen_rows(DiffScreen *screen)
{
    DiffResult *result = screen->session.result;
    KernelDiff *pair = diff_screen_selected(screen);
    if (!screen->folds.sheet) {
        g_hash_table_insert(result->remarks, pair, diff_result_prepare(result, pair));
        diff_screen_show_selected(&screen->layer);
    }
    return &screen->folds;
}

/* The selection may have moved on meanwhile. */
static void on_prepared(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    if (screen->session.is_turning)
        return;
    if (screen->folds.sheet)
        diff_session_prepare(&screen->session, diff_screen_selected(screen));
    else
        diff_screen_show_selected(layer);
}

/* After a save, the same kernel stays selected and the cursor stays as far down. */
static void on_updated(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    const DiffSession *session = &screen->session;
    const GPtrArray *kernels = session->result->kernels;
    bool keeps_place = screen->list.count && !session->is_turning && screen->is_in_code;
    Scroll code = screen->folds.scroll;
    screen->list.count = kernels ? (int)kernels->len : 0;
    scroll_to(&screen->list, 0);
    if (kernels)
        scroll_to(&screen->list,
                  diff_result_find(session->result, session->kernel, session->is_turning));
    diff_screen_show_selected(layer);
    if (keeps_place && code.cursor > screen->folds.scroll.cursor) {
        screen->folds.scroll.top = code.top;
        scroll_to(&screen->folds.scroll, code.cursor);
    }
}

void diff_screen_init(DiffScreen *screen)
{
    screen->session =
        (DiffSession){.owner = &screen->layer, .updated = on_updated, .prepared = on_prepared};
    screen->form = FORM_SASS;
    screen->folds.scroll.height = terminal_screen().height / 2;
}
