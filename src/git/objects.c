#include "git/objects.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

static void add_entry(GHashTable *listing, const char *name, unsigned mode, const char *id,
                      size_t id_length)
{
    TreeEntry *entry = g_malloc0(sizeof *entry + id_length + 1);
    entry->mode = (git_filemode_t)mode;
    memcpy(entry->id, id, id_length);
    g_hash_table_insert(listing, g_strdup(name), entry);
}

static GHashTable *list_tree(const Repository *repository, const char *id, GError **error)
{
    g_autoptr(git_object) tree = git_find(repository->handle, id, GIT_OBJECT_TREE);
    g_autoptr(GPtrArray) records =
        tree ? NULL : repository_ask_git(repository, NULL, WORDS("ls-tree", "-z", id), error);
    GHashTable *listing = tree || records ? string_table_new(g_free) : NULL;
    for (size_t i = 0; tree && i < git_tree_entrycount((git_tree *)tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex((git_tree *)tree, i);
        add_entry(listing, git_tree_entry_name(entry), git_tree_entry_filemode(entry),
                  git_oid_tostr_s(git_tree_entry_id(entry)), GIT_OID_HEXSZ);
    }
    for (unsigned i = 0; records && i < records->len; i++) {
        /* "mode type id<tab>name" */
        const char *record = records->pdata[i], *tab = strchr(record, '\t');
        const char *space = tab ? memrchr(record, ' ', tab - record) : NULL;
        if (space)
            add_entry(listing, tab + 1, (unsigned)strtoul(record, NULL, 8), space + 1,
                      tab - space - 1);
    }
    return listing;
}

/* `folder` is "" for the top. */
static GHashTable *index_folder(GHashTable *index, const char *folder)
{
    GHashTable *listing = g_hash_table_lookup(index, folder);
    if (listing)
        return listing;
    g_hash_table_insert(index, g_strdup(folder), listing = string_table_new(g_free));
    if (*folder) {
        g_autofree char *parent = g_strndup(folder, MAX(path_name(folder) - folder - 1, 0));
        g_autofree char *id = g_strconcat(INDEX_REVISION, folder, NULL);
        add_entry(index_folder(index, parent), path_name(folder), GIT_FILEMODE_TREE, id,
                  strlen(id));
    }
    return listing;
}

/* Of a file in conflict, our side. */
static void add_to_index(GHashTable *index, const char *path, unsigned mode, const char *id,
                         int stage)
{
    g_autofree char *folder = g_strndup(path, MAX(path_name(path) - path - 1, 0));
    if (stage == 0 || stage == 2)
        add_entry(index_folder(index, folder), path_name(path), mode, id, strcspn(id, " "));
}

static bool read_index(Repository *repository, GError **error)
{
    g_autoptr(GHashTable) folders = string_table_new((GDestroyNotify)g_hash_table_unref);
    index_folder(folders, "");
    g_autoptr(git_index) index = NULL;
    if (repository->handle && git_repository_index(&index, repository->handle) == 0) {
        for (size_t i = 0; i < git_index_entrycount(index); i++) {
            const git_index_entry *entry = git_index_get_byindex(index, i);
            add_to_index(folders, entry->path, entry->mode, git_oid_tostr_s(&entry->id),
                         git_index_entry_stage(entry));
        }
    } else {
        g_autoptr(GPtrArray) records =
            repository_ask_git(repository, NULL, WORDS("ls-files", "--stage", "-z"), error);
        if (!records)
            return false;
        FOR_EACH(const char, record, records) {
            /* "mode id stage<tab>path" */
            const char *space = strchr(record, ' '), *tab = strchr(record, '\t');
            if (space && tab)
                add_to_index(folders, tab + 1, (unsigned)strtoul(record, NULL, 8), space + 1,
                             tab[-1] - '0');
        }
    }
    repository->index = g_steal_pointer(&folders);
    return true;
}

GHashTable *repository_list(Repository *repository, const char *id, GError **error)
{
    const char *folder = after_prefix(id, INDEX_REVISION);
    if (folder)
        return repository->index || read_index(repository, error)
                   ? index_folder(repository->index, folder)
                   : NULL;
    GHashTable *listing = g_hash_table_lookup(repository->trees, id);
    if (listing)
        return listing;
    listing = list_tree(repository, id, error);
    if (listing)
        g_hash_table_insert(repository->trees, g_strdup(id), listing);
    return listing;
}

GBytes *repository_read_blob(Repository *repository, const char *id, GError **error)
{
    g_autoptr(git_object) blob = git_find(repository->handle, id, GIT_OBJECT_BLOB);
    if (blob)
        return bytes_from_data(git_blob_rawcontent((git_blob *)blob),
                               (size_t)git_blob_rawsize((git_blob *)blob));
    /* In a partial clone, git fetches it. */
    return repository_run_git(repository, NULL, WORDS("cat-file", "blob", id), error);
}

const TreeEntry *repository_find(Repository *repository, const char *id, const char *path,
                                 GError **error)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    const TreeEntry *entry = NULL;
    for (char **name = names; *name; name++, id = entry->id) {
        GHashTable *listing = repository_list(repository, id, error);
        entry = listing ? g_hash_table_lookup(listing, *name) : NULL;
        if (!entry || entry->mode == GIT_FILEMODE_COMMIT)
            return entry;
        if (name[1] && entry->mode != GIT_FILEMODE_TREE)
            return NULL;
    }
    return entry;
}
