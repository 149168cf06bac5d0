#include "toolchain/project/reach.h"

#include "base/words.h"
#include "toolchain/project/includes.h"

typedef struct {
    GArray *includes; /* NULL where there is no file */
    bool is_wanted;
} Visited;

static void visited_free(Visited *visited)
{
    g_clear_pointer(&visited->includes, g_array_unref);
    g_free(visited);
}

void include_search_clear(IncludeSearch *search)
{
    g_clear_pointer(&search->places, g_hash_table_unref);
    g_clear_pointer(&search->barren, g_hash_table_unref);
}

/* For one source. */
typedef struct {
    IncludeSearch *search;
    IncludeWalk *walk;
    GHashTable *barren;
    GPtrArray *seen;
} Descent;

static Visited *look_at(IncludeSearch *search, const char *path)
{
    Visited *visited = g_hash_table_lookup(search->places, path);
    if (visited)
        return visited;
    g_autoptr(GBytes) content = tree_read(search->tree, path, NULL);
    visited = g_new(Visited, 1);
    *visited = (Visited){.includes = content ? includes_scan(content) : NULL,
                         .is_wanted = search->is_wanted(path, content, search->data)};
    g_hash_table_insert(search->places, g_strdup(path), visited);
    return visited;
}

static bool visit(const char *path, GArray **includes, void *data)
{
    Descent *descent = data;
    Visited *visited = look_at(descent->search, path);
    descent->walk->is_stopped |= visited->is_wanted;
    if (visited->includes && !g_hash_table_contains(descent->barren, visited)) {
        g_ptr_array_add(descent->seen, visited);
        *includes = g_array_ref(visited->includes);
    }
    return visited->includes != NULL;
}

bool include_search_reaches(IncludeSearch *search, const char *const *names,
                            const GPtrArray *folders)
{
    if (!search->places) {
        search->places = string_table_new((GDestroyNotify)visited_free);
        search->barren = string_table_new((GDestroyNotify)g_hash_table_unref);
    }
    g_autofree char *key = words_join(folders, "\n");
    if (!g_hash_table_contains(search->barren, key))
        g_hash_table_insert(search->barren, g_strdup(key), g_hash_table_new(NULL, NULL));
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    Descent descent = {
        .search = search, .barren = g_hash_table_lookup(search->barren, key), .seen = seen};
    g_auto(IncludeWalk) walk = {.visit = visit,
                                .data = &descent,
                                .folders = folders,
                                .tries_every_folder = search->tries_every_folder};
    descent.walk = &walk;
    for (; *names; names++)
        include_walk_header(&walk, *names, "/");
    include_walk_follow(&walk);
    for (unsigned i = 0; !walk.is_stopped && i < seen->len; i++)
        g_hash_table_add(descent.barren, seen->pdata[i]);
    return walk.is_stopped;
}
