#include "build/shortcut/moves.h"

#include "base/path.h"
#include "base/words.h"
#include "build/marker.h"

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

GArray *moves_of_file(Moves *moves, const char *name, const char *directory)
{
    g_autofree char *path = path_normalise(name, directory);
    GArray *lines = g_hash_table_lookup(moves, path);
    if (!lines)
        g_hash_table_insert(moves, g_steal_pointer(&path),
                            lines = g_array_new(FALSE, TRUE, sizeof(unsigned)));
    return lines;
}

bool moves_record(GArray *lines, unsigned before, unsigned after)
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

GBytes *move_log(const char *log, Moves *moves)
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
            if (!move_line(out, &at, lines_of(moves, path)))
                return NULL;
        }
        g_string_append_printf(out, "%s%s", at, line[1] ? "\n" : "");
    }
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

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

Moves *moves_between(const char *old_text, const char *new_text, const char *directory)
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
