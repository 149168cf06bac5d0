#include "toolchain/project/includers.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/flags/flag.h"
#include "toolchain/project/includes.h"

#include <string.h>

struct Includers {
    char *header;         /* with links resolved */
    GHashTable *includes; /* path -> what it includes; NULL where there is no such file */
    /* Search path -> the files known not to reach the header with it. Sources share both. */
    GHashTable *barren;
};

static void unref_array(void *array)
{
    if (array)
        g_array_unref(array);
}

Includers *includers_new(const char *header)
{
    Includers *includers = g_new(Includers, 1);
    *includers = (Includers){
        path_resolve(header, NULL),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unref_array),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref)};
    return includers;
}

void includers_free(Includers *includers)
{
    g_free(includers->header);
    g_hash_table_unref(includers->includes);
    g_hash_table_unref(includers->barren);
    g_free(includers);
}

/* The path as the table keeps it, or NULL if there is no such file. */
static const char *look_up(Includers *includers, const char *folder, const char *name)
{
    g_autofree char *joined = g_build_filename(g_path_is_absolute(name) ? "" : folder, name, NULL);
    g_autofree char *path =
        strstr(joined, "/.") ? path_normalise(joined, NULL) : g_steal_pointer(&joined);
    void *key, *includes;
    if (!g_hash_table_lookup_extended(includers->includes, path, &key, &includes)) {
        g_autoptr(GBytes) content = file_read(path, SOURCE_SIZE_LIMIT, NULL);
        g_hash_table_insert(includers->includes, key = g_steal_pointer(&path),
                            includes = content ? includes_scan(content) : NULL);
    }
    return includes ? key : NULL;
}

static bool is_the_header(const Includers *includers, const char *path)
{
    g_autofree char *real = g_str_equal(path_name(path), path_name(includers->header))
                                ? path_resolve(path, NULL)
                                : NULL;
    return g_strcmp0(real, includers->header) == 0;
}

static bool search(Includers *includers, const char *path, const GPtrArray *folders,
                   GHashTable *barren, GHashTable *seen)
{
    if (!path || g_hash_table_contains(barren, path) || !g_hash_table_add(seen, (void *)path))
        return false;
    if (is_the_header(includers, path))
        return true;
    g_autofree char *beside = g_path_get_dirname(path);
    const GArray *includes = g_hash_table_lookup(includers->includes, path);
    for (unsigned i = 0; i < includes->len; i++) {
        const Include *include = &g_array_index(includes, Include, i);
        const char *found = include->is_quoted ? look_up(includers, beside, include->name) : NULL;
        for (unsigned j = 0; !found && j < folders->len; j++)
            found = look_up(includers, folders->pdata[j], include->name);
        if (search(includers, found, folders, barren, seen))
            return true;
    }
    return false;
}

bool includers_reach(Includers *includers, const char *source, char **flags, const FlagFiles *files)
{
    g_autoptr(GPtrArray) folders = flags_folders(flags, files);
    g_autofree char *key = words_join(folders, "\n");
    GHashTable *barren = g_hash_table_lookup(includers->barren, key);
    if (!barren)
        g_hash_table_insert(includers->barren, g_strdup(key),
                            barren = g_hash_table_new(NULL, NULL));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (search(includers, look_up(includers, "/", source), folders, barren, seen))
        return true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, seen);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        g_hash_table_add(barren, path);
    return false;
}
