/* An edit to comments or blank lines leaves the preprocessed text as it was, but for the numbers
 * of its lines. The last build's code then still holds, with those numbers put right in the PTX
 * and the messages. The SASS refers only to lines of the PTX, which stay where they are. */
#include "base/file.h"
#include "base/words.h"
#include "build/marker.h"
#include "build/shortcut/moves.h"
#include "build/shortcut/shortcut.h"

#include <string.h>

typedef struct {
    char *toolchain;
    GBytes *preprocessed;
    Products products;
} State;

/* Walks the lines of preprocessed text that are neither blank nor markers. */
typedef struct {
    const char *at, *end; /* the present line */
    Marker marker;        /* the last one */
    unsigned line;
} Cursor;

static bool advance(Cursor *cursor)
{
    for (;; cursor->line++) {
        cursor->at = cursor->end + (*cursor->end == '\n');
        if (!*cursor->at)
            return false;
        cursor->end = strchrnul(cursor->at, '\n');
        if (marker_read(cursor->at, &cursor->marker))
            cursor->line = cursor->marker.line - 2;
        else if (cursor->at + strspn(cursor->at, " \t") != cursor->end)
            break;
    }
    cursor->line++;
    return true;
}

/* NULL unless the texts differ only in their line numbers. */
static Moves *find_moves(const char *old_text, const char *new_text, const char *directory)
{
    g_autoptr(GHashTable) moves = moves_new();
    /* Both begin with a marker, which says nothing that later ones do not repeat. */
    Cursor before = {.end = strchrnul(old_text, '\n')}, after = {.end = strchrnul(new_text, '\n')};
    const char *file = NULL;
    GArray *lines = NULL;
    while (advance(&before)) {
        if (!advance(&after) || before.end - before.at != after.end - after.at ||
            memcmp(before.at, after.at, before.end - before.at) != 0 || !before.marker.name ||
            before.marker.name_length != after.marker.name_length ||
            before.marker.is_system != after.marker.is_system ||
            memcmp(before.marker.name, after.marker.name, before.marker.name_length) != 0)
            return NULL;
        /* These give the line of their caller, long after the preprocessor has run. */
        if (!before.marker.is_system &&
            (memmem(before.at, before.end - before.at, "source_location",
                    strlen("source_location")) ||
             memmem(before.at, before.end - before.at, "__builtin_LINE", strlen("__builtin_LINE"))))
            return NULL;
        if (before.marker.name != file) {
            file = before.marker.name;
            g_autofree char *name = marker_file(&before.marker);
            lines = moves_of_file(moves, name, directory);
        }
        if (!moves_record(lines, before.line, after.line))
            return NULL;
    }
    return advance(&after) ? NULL : g_steal_pointer(&moves);
}

static bool take(void *data, Work *work)
{
    const State *state = data;
    if (!state->preprocessed || !g_str_equal(state->toolchain, work->toolchain) ||
        work->recipe->flags.debug || work->recipe->clang)
        return false;
    g_autoptr(GHashTable) moves = find_moves(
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
