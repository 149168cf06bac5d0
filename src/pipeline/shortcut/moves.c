#include "pipeline/shortcut/moves.h"

#include "base/path.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

Moves *moves_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
}

static GArray *lines_of(Moves *moves, const char *path)
{
    g_autofree char *key = g_path_is_absolute(path) ? path_normalise(path, NULL) : NULL;
    return key ? g_hash_table_lookup(moves, key) : NULL;
}

GArray *moves_of_file(Moves *moves, const char *name)
{
    g_autofree char *path = path_normalise(name, NULL);
    GArray *lines = g_hash_table_lookup(moves, path);
    if (!lines)
        g_hash_table_insert(moves, g_steal_pointer(&path),
                            lines = g_array_new(FALSE, TRUE, sizeof(unsigned)));
    return lines;
}

void moves_record(GArray *lines, unsigned before, unsigned after)
{
    if (before >= lines->len)
        g_array_set_size(lines, before + 1);
    g_array_index(lines, unsigned, before) = after;
}

/* Copies the number at `*at` as the line that it has become. */
static bool move_line(GString *out, const char **at, const GArray *lines)
{
    char *end;
    unsigned long line = strtoul(*at, &end, 10);
    unsigned moved = lines && line < lines->len ? g_array_index(lines, unsigned, line) : 0;
    moved = lines && !lines->len ? (unsigned)line : moved;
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
        files->pdata[number] = lines_of(moves, path);
    }
    return files;
}

GBytes *move_ptx(const char *ptx, Moves *moves)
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
