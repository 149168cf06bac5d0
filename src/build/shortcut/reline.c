/* An edit to comments or blank lines leaves the preprocessed text as it was, but for the numbers
 * of its lines. The last build's code then still holds, with those numbers put right in the PTX
 * and the messages. The SASS refers only to lines of the PTX, which stay where they are. */
#include "base/file.h"
#include "base/words.h"
#include "build/marker.h"
#include "build/shortcut/shortcut.h"

#include <stdlib.h>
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

/* Path -> an array that has, by old line, the new one or 0. */
typedef GHashTable Moves;

static bool record(GArray *lines, unsigned before, unsigned after)
{
    enum { LINE_LIMIT = 1 << 24 };
    if (before >= LINE_LIMIT)
        return false;
    if (before >= lines->len)
        g_array_set_size(lines, before + 1);
    unsigned *known = &g_array_index(lines, unsigned, before);
    /* The markers around a system header's macro can split a line in different ways. */
    bool agrees = !*known || *known == after;
    *known = after;
    return agrees;
}

/* NULL unless the texts differ only in their line numbers. */
static Moves *find_moves(const char *old_text, const char *new_text, const char *directory)
{
    g_autoptr(GHashTable) moves =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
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
            g_autofree char *path =
                g_build_filename(g_path_is_absolute(name) ? "" : directory, name, NULL);
            if (!(lines = g_hash_table_lookup(moves, path)))
                g_hash_table_insert(moves, g_steal_pointer(&path),
                                    lines = g_array_new(FALSE, TRUE, sizeof(unsigned)));
        }
        if (!record(lines, before.line, after.line))
            return NULL;
    }
    return advance(&after) ? NULL : g_steal_pointer(&moves);
}

/* Copies the number at `*at` as the line that it has become. */
static bool move_line(GString *out, const char **at, const GArray *lines)
{
    char *end;
    unsigned long line = strtoul(*at, &end, 10);
    unsigned moved = lines && line < lines->len ? g_array_index(lines, unsigned, line) : 0;
    g_string_append_printf(out, "%u", moved);
    *at = end;
    return moved || !line;
}

static GPtrArray *moves_by_number(const char *ptx, Moves *moves)
{
    enum { FILE_LIMIT = 65536 };
    GPtrArray *files = g_ptr_array_new();
    for (const char *at = ptx; (at = strstr(at, "\n\t.file\t")); at++) {
        char *rest;
        unsigned long number = strtoul(at + strlen("\n\t.file\t"), &rest, 10) % FILE_LIMIT;
        g_autofree char *escaped = after_prefix(rest, " \"")
                                       ? g_strndup(rest + 2, strcspn(rest + 2, "\"\n"))
                                       : g_strdup("");
        g_autofree char *path = g_strcompress(escaped);
        g_ptr_array_set_size(files, (int)MAX(files->len, number + 1));
        files->pdata[number] = g_hash_table_lookup(moves, path);
    }
    return files;
}

static GBytes *move_ptx(const char *ptx, Moves *moves)
{
    g_autoptr(GPtrArray) files = moves_by_number(ptx, moves);
    g_autoptr(GString) out = g_string_sized_new(strlen(ptx) + 1024);
    for (const char *at = ptx, *loc;;) {
        if (!(loc = strstr(at, "\n\t.loc\t")))
            return g_string_free_to_bytes(g_string_append(g_steal_pointer(&out), at));
        const char *end = strchrnul(loc + 1, '\n'),
                   *caller = memmem(loc, end - loc, "inlined_at ", strlen("inlined_at "));
        const char *places[] = {loc + strlen("\n\t.loc\t"),
                                caller ? caller + strlen("inlined_at ") : NULL};
        for (size_t i = 0; i < G_N_ELEMENTS(places) && places[i]; i++) {
            char *rest;
            unsigned long file = strtoul(places[i], &rest, 10);
            if (*rest != ' ')
                return NULL;
            g_string_append_len(out, at, rest + 1 - at);
            at = rest + 1;
            if (!move_line(out, &at, file < files->len ? files->pdata[file] : NULL))
                return NULL;
        }
    }
}

/* cicc's warnings begin "file(line)". Any other line number is reason to give up. */
static GBytes *move_log(const char *log, Moves *moves)
{
    g_autoptr(GString) out = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *at = *line, *close = **line == '/' ? strstr(at, "): ") : NULL;
        const char *open = close ? memrchr(at, '(', close - at) : NULL;
        if (strstr(at, "at line ") ||
            (!open && (strstr(at, "): warning") || strstr(at, ": warning: "))))
            return NULL;
        if (open) {
            g_autofree char *path = g_strndup(at, open - at);
            g_string_append_printf(out, "%s(", path);
            at = open + 1;
            if (!move_line(out, &at, g_hash_table_lookup(moves, path)))
                return NULL;
        }
        g_string_append_printf(out, "%s%s", at, line[1] ? "\n" : "");
    }
    return g_string_free_to_bytes(g_steal_pointer(&out));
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
    *state = (State){g_strdup(work->toolchain),
                     g_bytes_ref(work->preprocessed),
                     {g_bytes_ref(products->ptx), g_bytes_ref(products->cubin),
                      g_bytes_ref(products->sass), g_bytes_ref(products->log)}};
}

const Shortcut shortcut_reline = {"the last code, with its lines moved",
                                  STAGE_COMPILING,
                                  sizeof(State),
                                  NULL,
                                  take,
                                  prepare,
                                  clear};
