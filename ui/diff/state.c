#include "ui/diff/state.h"

#include "base/words.h"

#include <string.h>

KernelDiff *diff_screen_selected(const DiffScreen *screen)
{
    return screen->list.count ? screen->session.result->kernels->pdata[screen->list.cursor] : NULL;
}

void diff_screen_show_selected(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    KernelDiff *pair = diff_screen_selected(screen);
    set_string(&screen->session.kernel, pair ? kernel_diff_subject(pair)->name : NULL);
    if (pair && screen->form >= pair->listings[NEW]->form_count)
        screen->form = FORM_SASS;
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

static bool has_same_rows(const Sheet *a, const Sheet *b)
{
    return a && b && a->rows->len == b->rows->len && a->rows->len &&
           memcmp(a->rows->data, b->rows->data, a->rows->len * sizeof(DiffRow)) == 0;
}

/* After a save, the same kernel stays selected and the cursor stays as far down. */
static void on_updated(Layer *layer)
{
    DiffScreen *screen = (DiffScreen *)layer;
    const DiffSession *session = &screen->session;
    const GPtrArray *kernels = session->result->kernels;
    bool keeps_place = screen->list.count && !session->is_turning && screen->is_in_code;
    bool confirms = screen->is_provisional && !session->is_turning;
    screen->is_provisional = session->result->is_provisional;
    Folds before = screen->folds;
    screen->folds = (Folds){.is_unified = before.is_unified,
                            .scroll.height = before.scroll.height,
                            .scroll.left = before.scroll.left};
    screen->list.count = kernels ? (int)kernels->len : 0;
    scroll_to(&screen->list, 0);
    if (kernels)
        scroll_to(&screen->list,
                  diff_result_find(session->result, session->kernel, session->is_turning));
    diff_screen_show_selected(layer);
    if (confirms && has_same_rows(before.sheet, screen->folds.sheet)) {
        /* What the user has unfolded stays so. */
        before.sheet = screen->folds.sheet;
        folds_clear(&screen->folds);
        screen->folds = before;
        return;
    }
    if (keeps_place && before.scroll.cursor > screen->folds.scroll.cursor) {
        screen->folds.scroll.top = before.scroll.top;
        scroll_to(&screen->folds.scroll, before.scroll.cursor);
    }
    folds_clear(&before);
}

void diff_screen_init(DiffScreen *screen)
{
    screen->session =
        (DiffSession){.owner = &screen->layer, .updated = on_updated, .prepared = on_prepared};
    screen->form = FORM_SASS;
    screen->folds.scroll.height = terminal_screen().height / 2;
}
