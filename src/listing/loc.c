#include "listing/loc.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

/* Deeper chains are cut, so that walking one is always cheap. Real ones reach about 30. */
enum { DEPTH_LIMIT = 256 };

typedef struct {
    uint32_t file, line, column;
} Position;

typedef struct {
    Position position;
    FrameId frame;
    unsigned depth;
} Latest;

struct Locations {
    Sources *sources;
    GHashTable *files;  /* the module's number -> 1 + the index in sources */
    GHashTable *latest; /* Latest, by position */
    Latest last;        /* of the last .loc that had a line */
    bool follows_no_line;
};

static unsigned position_hash(const void *key)
{
    const Position *position = key;
    return (position->file * 65599 + position->line) * 257 + position->column;
}

static gboolean position_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Position)) == 0;
}

Locations *locations_new(Sources *sources)
{
    Locations *locations = g_new(Locations, 1);
    *locations =
        (Locations){.sources = sources,
                    .files = g_hash_table_new(NULL, NULL),
                    .latest = g_hash_table_new_full(position_hash, position_equal, g_free, NULL)};
    return locations;
}

void locations_free(Locations *locations)
{
    g_hash_table_unref(locations->files);
    g_hash_table_unref(locations->latest);
    g_free(locations);
}

void locations_read_file(Locations *locations, const char *directive)
{
    char *rest;
    uint32_t number = (uint32_t)strtoul(directive + strlen(".file"), &rest, 10);
    const char *open = strchr(rest, '"'), *close = strrchr(rest, '"');
    if (!open || close <= open + 1)
        return;
    /* The space keeps a final backslash from escaping the end. */
    g_autofree char *escaped = g_strdup_printf("%.*s ", (int)(close - open - 1), open + 1);
    g_autofree char *spaced = g_strcompress(escaped);
    g_autofree char *path = g_strndup(spaced, MAX(strlen(spaced), 1) - 1);
    uint32_t file = sources_add_file(locations->sources, path);
    g_hash_table_insert(locations->files, GUINT_TO_POINTER(number), GUINT_TO_POINTER(file + 1));
}

static Position read_position(const char *text)
{
    Position position;
    char *rest;
    position.file = (uint32_t)strtoul(text, &rest, 10);
    position.line = (uint32_t)strtoul(rest, &rest, 10);
    position.column = (uint32_t)strtoul(rest, &rest, 10);
    return position;
}

static Latest *define(Locations *locations, Position position, const Latest *caller)
{
    unsigned file =
        GPOINTER_TO_UINT(g_hash_table_lookup(locations->files, GUINT_TO_POINTER(position.file)));
    Latest defined = caller ? *caller : (Latest){0};
    defined.position = position;
    defined.depth++;
    if (file && defined.depth <= DEPTH_LIMIT)
        defined.frame =
            sources_add_frame(locations->sources, (Frame){file - 1, position.line, defined.frame});
    Latest *latest = g_new(Latest, 1);
    *latest = defined;
    g_hash_table_add(locations->latest, latest);
    return latest;
}

/* The number of the module's one file with that name, or 0. */
static uint32_t find_file_named(const Locations *locations, const char *name, size_t length)
{
    uint32_t found = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, locations->files);
    for (void *number, *index; g_hash_table_iter_next(&each, &number, &index);) {
        const char *own =
            path_name(sources_file(locations->sources, GPOINTER_TO_UINT(index) - 1)->path);
        if (strlen(own) != length || memcmp(own, name, length) != 0)
            continue;
        if (found)
            return 0;
        found = GPOINTER_TO_UINT(number);
    }
    return found;
}

/* Triton has the callers only in a comment: "h.py:4:13 @[ k.py:6:30 ]". */
static const Latest *define_commented_callers(Locations *locations, const char *text,
                                              unsigned depth)
{
    const char *name = strstr(text, " @[ ");
    const char *colon = name ? strchr(name, ':') : NULL;
    if (!colon || depth > DEPTH_LIMIT)
        return NULL;
    name += strlen(" @[ ");
    const Latest *outer = define_commented_callers(locations, colon, depth + 1);
    Position call = {.file = find_file_named(locations, name, colon - name),
                     .line = (uint32_t)strtoul(colon + 1, NULL, 10)};
    return define(locations, call, outer);
}

/* A .loc names only its caller's position. That caller's own callers are those of the latest .loc
 * at that position. nvdisasm's -gi gets this wrong when only an outer caller has changed. */
FrameId locations_read_loc(Locations *locations, const char *directive)
{
    const char *inlined = strstr(directive, "inlined_at");
    Position position = read_position(directive + strlen(".loc"));
    /* When nvcc takes up a position again after line 0, it leaves out the caller. */
    bool resumes =
        locations->follows_no_line && position_equal(&position, &locations->last.position);
    locations->follows_no_line = position.line == 0;
    if (resumes && !inlined)
        return locations->last.frame;

    const Latest *caller = inlined ? NULL : define_commented_callers(locations, directive, 0);
    if (inlined) {
        Position call = read_position(inlined + strlen("inlined_at"));
        caller = g_hash_table_lookup(locations->latest, &call);
        if (!caller)
            caller = define(locations, call, NULL);
    }
    const Latest *defined = define(locations, position, caller);
    if (position.line)
        locations->last = *defined;
    return defined->frame;
}
