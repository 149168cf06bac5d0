/* An edit to comments or blank lines leaves the preprocessed text as it was, but for the numbers
 * of its lines. The last build's code then still holds, with those numbers put right in the PTX
 * and the messages. The SASS refers only to lines of the PTX, which stay where they are. */
#include "base/file.h"
#include "base/words.h"
#include "build/shortcut/moves.h"
#include "build/shortcut/shortcut.h"

typedef struct {
    char *toolchain;
    GBytes *preprocessed;
    Products products;
} State;

static bool take(void *data, Work *work)
{
    const State *state = data;
    if (!state->preprocessed || !g_str_equal(state->toolchain, work->toolchain) ||
        work->recipe->flags.debug || work->recipe->clang)
        return false;
    g_autoptr(GHashTable) moves = moves_between(
        bytes_text(state->preprocessed), bytes_text(work->preprocessed), work->recipe->directory);
    g_autoptr(GBytes) ptx = moves ? move_ptx(bytes_text(state->products.ptx), moves) : NULL;
    g_autoptr(GBytes) log = ptx ? move_log(bytes_text(state->products.log), moves) : NULL;
    if (!log)
        return false;
    *work->products = (Products){g_steal_pointer(&ptx), g_bytes_ref(state->products.cubin),
                                 g_bytes_ref(state->products.sass), g_steal_pointer(&log),
                                 .has_stale_cubin_lines = true};
    return true;
}

static void clear(void *data)
{
    State *state = data;
    g_clear_pointer(&state->toolchain, g_free);
    g_clear_pointer(&state->preprocessed, g_bytes_unref);
    products_clear(&state->products);
}

static void prepare(void *data, const Work *work)
{
    State *state = data;
    const Products *products = work->products;
    if (!products->sass)
        return;
    clear(state);
    *state = (State){g_strdup(work->toolchain), g_bytes_ref(work->preprocessed),
                     products_share(products)};
}

const Shortcut shortcut_reline = {"the last code, with its lines moved",
                                  STAGE_COMPILING,
                                  sizeof(State),
                                  NULL,
                                  take,
                                  prepare,
                                  clear};
