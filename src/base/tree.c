#include "base/tree.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

char *tree_stamp(Tree *tree, const char *path, gint64 *changed_at)
{
    if (!tree)
        return file_stamp(path, changed_at);
    char *stamp = tree->stamp(tree, path);
    /* A file that the tree takes from the disk can still change during a build. */
    g_autofree char *on_disk = stamp && changed_at ? file_stamp(path, changed_at) : NULL;
    if (changed_at && g_strcmp0(stamp, on_disk) != 0)
        *changed_at = 0;
    return stamp;
}

GBytes *tree_read(Tree *tree, const char *path, GError **error)
{
    return tree ? tree->read(tree, path, error) : file_read(path, SOURCE_SIZE_LIMIT, error);
}

bool tree_has_file(Tree *tree, const char *path)
{
    g_autofree char *stamp = tree_stamp(tree, path, NULL);
    return stamp && !g_str_equal(stamp, FOLDER_STAMP);
}

char *tree_resolve(Tree *tree, const char *path)
{
    if (!tree || !tree->resolve)
        return path_resolve(path, NULL);
    g_autofree char *real = tree->resolve(tree, path);
    if (real)
        return g_strdup(*real ? real : "/");
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *real_parent = tree_resolve(tree, parent);
    g_autofree char *joined = g_build_filename(real_parent, path_name(path), NULL);
    return path_tidy(joined);
}

GPtrArray *tree_list(Tree *tree, const char *folder)
{
    GPtrArray *names = words_new();
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        words_add(names, name);
    if (tree && tree->list)
        tree->list(tree, folder, names);
    return names;
}
