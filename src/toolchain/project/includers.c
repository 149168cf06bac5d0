#include "toolchain/project/includers.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/project/includes.h"

static void unref_array(void *array)
{
    if (array)
        g_array_unref(array);
}

Includers includers_begin(const char *header)
{
    return (Includers){.header = path_resolve(header, NULL),
                       .includes = string_table_new(unref_array),
                       .barren = string_table_new((GDestroyNotify)g_hash_table_unref)};
}

void includers_clear(Includers *includers)
{
    g_free(includers->header);
    g_hash_table_unref(includers->includes);
    g_hash_table_unref(includers->barren);
}

static bool is_the_header(const Includers *includers, const char *path)
{
    g_autofree char *real = g_str_equal(path_name(path), path_name(includers->header))
                                ? path_resolve(path, NULL)
                                : NULL;
    return g_strcmp0(real, includers->header) == 0;
}

typedef struct {
    Includers *includers;
    IncludeWalk *walk; /* is stopped at the header */
    GHashTable *barren;
    GPtrArray *seen;
} Search;

static bool visit(const char *path, GArray **includes, void *data)
{
    Search *search = data;
    GHashTable *known = search->includers->includes;
    void *key, *found;
    if (!g_hash_table_lookup_extended(known, path, &key, &found)) {
        g_autoptr(GBytes) content = file_read(path, SOURCE_SIZE_LIMIT, NULL);
        key = g_strdup(path);
        found = content ? includes_scan(content) : NULL;
        g_hash_table_insert(known, key, found);
    }
    if (found && !g_hash_table_contains(search->barren, key)) {
        g_ptr_array_add(search->seen, key);
        search->walk->is_stopped = is_the_header(search->includers, path);
        *includes = g_array_ref(found);
    }
    return found != NULL;
}

bool includers_reach(Includers *includers, const char *source, const GPtrArray *folders)
{
    g_autofree char *key = words_join(folders, "\n");
    if (!g_hash_table_contains(includers->barren, key))
        g_hash_table_insert(includers->barren, g_strdup(key), g_hash_table_new(NULL, NULL));
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    Search search = {.includers = includers,
                     .barren = g_hash_table_lookup(includers->barren, key),
                     .seen = seen};
    g_auto(IncludeWalk) walk = {.visit = visit, .data = &search, .folders = folders};
    search.walk = &walk;
    include_walk_header(&walk, source, "/");
    include_walk_follow(&walk);
    for (unsigned i = 0; !walk.is_stopped && i < seen->len; i++)
        g_hash_table_add(search.barren, seen->pdata[i]);
    return walk.is_stopped;
}
