#include "ui/model/jumps.h"

#include "ui/model/links.h"

enum { JUMP_LIMIT = 100 };

typedef struct {
    char *symbol;
    char *path;
    Form focus;
    Scroll scrolls[FORM_LIMIT];
} Jump;

static void jump_clear(void *pointer)
{
    Jump *jump = pointer;
    g_free(jump->symbol);
    g_free(jump->path);
}

void jumps_remember(View *view)
{
    if (!view->kernel)
        return;
    if (!view->jumps) {
        view->jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
        g_array_set_clear_func(view->jumps, jump_clear);
    }
    if (view->jumps->len == JUMP_LIMIT)
        g_array_remove_index(view->jumps, 0);
    Jump jump = {.symbol = g_strdup(view->kernel->symbol),
                 .path = g_strdup(view->path),
                 .focus = view->focus};
    for (int form = 0; form < FORM_LIMIT; form++)
        jump.scrolls[form] = view->panes[form].scroll;
    g_array_append_val(view->jumps, jump);
}

bool jumps_go_back(View *view)
{
    if (!view->jumps || !view->jumps->len)
        return false;
    const Jump *jump = &g_array_index(view->jumps, Jump, view->jumps->len - 1);
    const Kernel *kernel = listing_find_symbol(view->listing, jump->symbol);
    int file = sources_find_file(view->listing->sources, jump->path);
    if (kernel && kernel != view->kernel)
        view_set_kernel(view, kernel);
    if (file != NO_FILE)
        view_set_file(view, (uint32_t)file);
    for (int form = 0; form < FORM_LIMIT; form++) {
        view->panes[form].scroll.top = jump->scrolls[form].top;
        scroll_to(&view->panes[form].scroll, jump->scrolls[form].cursor);
    }
    view->focus = jump->focus < view->listing->form_count ? jump->focus : FORM_SOURCE;
    view->anchor = NO_ROW;
    g_array_set_size(view->jumps, view->jumps->len - 1);
    view_sync_in_place(view);
    return true;
}
