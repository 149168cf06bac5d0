#include "compare/reach.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/includes.h"

struct Reach {
    const GPtrArray *folders;
    GHashTable *includes; /* blob id -> what it includes */
    GPtrArray *files;     /* of the last version; most commits leave them all alone */
    uint64_t version;
};

Reach *reach_new(const GPtrArray *folders)
{
    Reach *reach = g_new(Reach, 1);
    *reach = (Reach){
        folders,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        words_new(), 0};
    return reach;
}

void reach_free(Reach *reach)
{
    g_hash_table_unref(reach->includes);
    g_ptr_array_unref(reach->files);
    g_free(reach);
}

static uint64_t hash_files(const Reach *reach, Revision *revision)
{
    uint64_t hash = 0;
    for (unsigned i = 0; i < reach->files->len; i++) {
        const char *id = revision_file_id(revision, reach->files->pdata[i]);
        hash += hash_combine(hash_text(reach->files->pdata[i]), hash_text(id ? id : ""));
    }
    return hash;
}

static const GArray *includes_of(Reach *reach, Revision *revision, const char *path)
{
    const char *id = revision_file_id(revision, path);
    GArray *includes = g_hash_table_lookup(reach->includes, id ? id : path);
    if (!includes) {
        g_autoptr(GBytes) content = tree_read(&revision->tree, path, NULL);
        g_hash_table_insert(reach->includes, g_strdup(id ? id : path),
                            includes = includes_scan(content));
    }
    return includes;
}

static void try_path(Reach *reach, Revision *revision, GHashTable *tried, const char *folder,
                     const char *name)
{
    char *path = path_normalise(name, folder);
    if (g_hash_table_add(tried, path) && revision_file_id(revision, path))
        words_add(reach->files, path);
}

uint64_t reach_version(Reach *reach, Revision *revision, const char *unit)
{
    if (reach->files->len && g_str_equal(reach->files->pdata[0], unit) &&
        hash_files(reach, revision) == reach->version)
        return reach->version;

    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_ptr_array_set_size(reach->files, 0);
    words_add(reach->files, unit);
    g_hash_table_add(tried, g_strdup(unit));
    for (unsigned i = 0; i < reach->files->len; i++) {
        g_autofree char *beside = g_path_get_dirname(reach->files->pdata[i]);
        const GArray *includes = includes_of(reach, revision, reach->files->pdata[i]);
        for (unsigned j = 0; j < includes->len; j++) {
            const Include *include = &g_array_index(includes, Include, j);
            if (include->is_quoted)
                try_path(reach, revision, tried, beside, include->name);
            for (unsigned k = 0; k < reach->folders->len; k++)
                try_path(reach, revision, tried, reach->folders->pdata[k], include->name);
        }
    }
    return reach->version = hash_files(reach, revision);
}
