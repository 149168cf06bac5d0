#include "git/files.h"

#include "base/file.h"
#include "base/path.h"
#include "git/objects.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static void tracked_file_clear(TrackedFile *file)
{
    g_free(file->path);
    g_free(file->link);
}

static bool add_folder(GArray *files, Repository *repository, const char *id, const char *folder,
                       GError **error)
{
    GHashTable *listing = repository_list(repository, id, error);
    if (!listing)
        return false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, listing);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
        const TreeEntry *entry = value;
        /* git would refuse to check these out, and a copy of them would leave its folder. */
        if (g_str_equal(name, "..") || strchr(name, '/'))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (entry->mode == GIT_FILEMODE_COMMIT) {
            Repository *submodule = repository_submodule(repository, path);
            if (submodule)
                add_folder(files, submodule, entry->id, path, NULL);
        } else if (entry->mode == GIT_FILEMODE_TREE) {
            if (!add_folder(files, repository, entry->id, path, error))
                return false;
        } else {
            bool is_link = entry->mode == GIT_FILEMODE_LINK;
            g_autoptr(GBytes) link =
                is_link ? repository_read_blob(repository, entry->id, NULL) : NULL;
            TrackedFile file = {.path = g_steal_pointer(&path),
                                .mode = entry->mode,
                                .link = is_link ? g_strdup(bytes_text(link)) : NULL};
            g_array_append_val(files, file);
        }
    }
    return true;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const TrackedFile *)a)->path, ((const TrackedFile *)b)->path);
}

GArray *repository_files(Repository *repository, const char *id, GError **error)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(TrackedFile));
    g_array_set_clear_func(files, (GDestroyNotify)tracked_file_clear);
    if (!add_folder(files, repository, id, repository->root, error))
        return NULL;
    g_array_sort(files, by_path);
    return g_steal_pointer(&files);
}

static bool copy_file(const TrackedFile *file, Tree *tree, const char *copy, GError **error)
{
    if (file->link) {
        g_autofree char *parent = g_path_get_dirname(copy);
        if (g_mkdir_with_parents(parent, 0700) != 0 || symlink(file->link, copy) != 0)
            return fail(error, "cannot make %s: %s", copy, g_strerror(errno));
        return true;
    }
    g_autoptr(GBytes) content = tree_read(tree, file->path, NULL);
    if (content && !file_write(copy, content, error))
        return false;
    if (file->mode == GIT_FILEMODE_BLOB_EXECUTABLE)
        g_chmod(copy, 0700);
    return true;
}

bool files_copy(const GArray *files, Tree *tree, const char *root, const char *folder,
                GCancellable *cancel, GError **error)
{
    FOR_EACH_VALUE(const TrackedFile, file, files) {
        if (g_cancellable_set_error_if_cancelled(cancel, error))
            return false;
        g_autofree char *copy = g_build_filename(folder, path_below(file->path, root), NULL);
        if (!copy_file(file, tree, copy, error))
            return false;
    }
    return true;
}
