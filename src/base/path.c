#include "base/path.h"

#include "base/words.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static const char *current_directory(void)
{
    static char *directory;
    if (g_once_init_enter(&directory)) {
        char *real = realpath(".", NULL);
        g_once_init_leave(&directory, real ? real : g_get_current_dir());
    }
    return directory;
}

char *path_absolute(const char *path, const char *directory)
{
    if (g_path_is_absolute(path))
        return g_strdup(path);
    return g_build_filename(directory ? directory : current_directory(), path, NULL);
}

char *path_tidy(const char *absolute)
{
    g_autoptr(GFile) file = g_vfs_get_file_for_path(g_vfs_get_local(), absolute);
    return g_file_get_path(file);
}

char *path_normalise(const char *path, const char *directory)
{
    g_autofree char *absolute = path_absolute(path, directory);
    const char *last_parent = g_strrstr(absolute, "/../");
    if (!last_parent)
        return path_tidy(absolute);

    const char *rest = last_parent + strlen("/../");
    g_autofree char *head = g_strndup(absolute, rest - absolute);
    g_autofree char *real_head = realpath(head, NULL);
    g_autofree char *joined = g_build_filename(real_head ? real_head : head, rest, NULL);
    return path_tidy(joined);
}

char *path_resolve(const char *path, const char *directory)
{
    g_autofree char *absolute = path_absolute(path, directory);
    char *real = realpath(absolute, NULL);
    return real ? real : path_resolve_folders(absolute, NULL);
}

char *path_resolve_folders(const char *path, const char *directory)
{
    g_autofree char *normal = path_normalise(path, directory);
    g_autofree char *parent = g_path_get_dirname(normal);
    g_autofree char *real_parent = path_resolve(parent, NULL);
    return g_build_filename(real_parent, path_name(normal), NULL);
}

static int highest_version_first(const void *a, const void *b)
{
    return strverscmp(*(char *const *)b, *(char *const *)a);
}

char *path_pattern(const char *folder, const char *pattern)
{
    GString *full = g_string_new("");
    for (; *folder; folder++)
        g_string_append_printf(full, strchr("*?[\\", *folder) ? "\\%c" : "%c", *folder);
    g_string_append_printf(full, "/%s", pattern);
    return g_string_free(full, FALSE);
}

static GPtrArray *find_matches(const char *pattern)
{
    GPtrArray *paths = words_new();
    glob_t matches;
    if (glob(pattern, GLOB_NOSORT, NULL, &matches) == 0) {
        words_add_all(paths, matches.gl_pathv);
        globfree(&matches);
    }
    g_ptr_array_sort(paths, highest_version_first);
    return paths;
}

GPtrArray *path_glob(const char *folder, const char *pattern)
{
    g_autofree char *full = path_pattern(folder, pattern);
    return find_matches(full);
}

char *path_pattern_stamp(const char *pattern)
{
    g_autoptr(GPtrArray) paths = find_matches(pattern);
    words_add(paths, pattern);
    return words_join(paths, "\n");
}

GPtrArray *path_list_split(const char *list)
{
    GPtrArray *folders = words_new();
    g_auto(GStrv) items = g_strsplit(list ? list : "", ":", -1);
    for (char **item = items; *item; item++)
        if (g_path_is_absolute(*item))
            words_add(folders, *item);
    return folders;
}

const char *path_below(const char *path, const char *directory)
{
    size_t length = strlen(directory);
    if (length && directory[length - 1] == '/')
        length--;
    if (strncmp(path, directory, length) != 0)
        return NULL;
    if (path[length] == '/')
        return path + length + 1;
    return path[length] ? NULL : path + length;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *path_stem(const char *path)
{
    return g_strndup(path_name(path), path_extension(path) - path_name(path));
}

const char *path_for_display(const char *path)
{
    const char *below = path_below(path, current_directory());
    return below && *below ? below : path;
}
