#include "pipeline/preprocess/mirror.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "pipeline/preprocess/marker.h"
#include "pipeline/preprocess/searchpath.h"
#include "toolchain/filetype.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

struct Mirror {
    Tree *tree;
    char *prefix;       /* the copy of /a/b is at prefix/a/b */
    GPtrArray *direct;  /* the files that the last run read outside the mirror */
    GPtrArray *folders; /* the redirected part of the search path */
    GHashTable *copied; /* paths, without dots */
    GHashTable *listed; /* folders whose every header is wanted */
    IncludeWalk walk;
    GError *error; /* that stopped the walk */
};

static void make_folder(const Mirror *mirror, const char *folder)
{
    g_autofree char *tidy = path_tidy(folder);
    g_autofree char *copy = g_strconcat(mirror->prefix, tidy, NULL);
    g_mkdir_with_parents(copy, 0700);
}

static bool copy_file(Mirror *mirror, const char *path, GArray **includes, GError **error)
{
    g_autoptr(GBytes) content = tree_read(mirror->tree, path, error);
    if (!content)
        return false;
    for (const char *up = path; (up = strstr(up + 1, "/../"));) {
        g_autofree char *passed = g_strndup(path, up - path);
        make_folder(mirror, passed);
    }
    char *tidy = path_tidy(path);
    g_autofree char *copy = g_strconcat(mirror->prefix, tidy, NULL);
    if (!g_hash_table_add(mirror->copied, tidy)) {
        /* The mirror has no links, so there `link/../a.h` and `a.h` are one file. */
        g_autoptr(GBytes) copied = tree_read(NULL, copy, NULL);
        if (!copied || g_bytes_equal(copied, content))
            return true;
        return fail(error,
                    "in %s, %s is two files, because a \"..\" leaves a linked folder; name that "
                    "folder with -I",
                    mirror->tree->name, path_name(path));
    }
    if (!file_write(copy, content, error))
        return false;
    /* #pragma once tells copies apart by their times, and __TIMESTAMP__ shows them. Git keeps none,
     * so a copy gets that of the working file. */
    struct stat status = {0};
    stat(path, &status);
    utimensat(AT_FDCWD, copy, (struct timespec[]){status.st_mtim, status.st_mtim}, 0);
    *includes = includes_scan(content);
    return true;
}

static bool visit(const char *path, GArray **includes, void *data)
{
    Mirror *mirror = data;
    if (!tree_has_file(mirror->tree, path))
        return false;
    mirror->walk.is_stopped = !copy_file(mirror, path, includes, &mirror->error);
    return true;
}

Mirror *mirror_new(Tree *tree, const char *scratch)
{
    Mirror *mirror = g_new(Mirror, 1);
    *mirror = (Mirror){.tree = tree,
                       .prefix = g_build_filename(scratch, "tree", NULL),
                       .direct = words_new(),
                       .folders = words_new(),
                       .copied = string_table_new(NULL),
                       .listed = string_table_new(NULL)};
    mirror->walk = (IncludeWalk){.visit = visit,
                                 .data = mirror,
                                 .folders = mirror->folders,
                                 .tries_every_folder = true,
                                 .keeps_spelling = true};
    return mirror;
}

void mirror_free(Mirror *mirror)
{
    g_free(mirror->prefix);
    g_ptr_array_unref(mirror->direct);
    g_ptr_array_unref(mirror->folders);
    g_hash_table_unref(mirror->copied);
    g_hash_table_unref(mirror->listed);
    include_walk_clear(&mirror->walk);
    g_free(mirror);
}

static bool copy_included(Mirror *mirror, GError **error)
{
    include_walk_follow(&mirror->walk);
    if (mirror->error)
        g_propagate_error(error, g_steal_pointer(&mirror->error));
    return !mirror->walk.is_stopped;
}

static void redirect(const Mirror *mirror, char **word)
{
    g_autofree char *original = *word;
    *word = g_strconcat(mirror->prefix, original, NULL);
}

bool mirror_redirect(Mirror *mirror, GPtrArray *words, GError **error)
{
    const char *root = mirror->tree->root;
    g_autoptr(GPtrArray) forced = words_new();
    char **argv = (char **)words->pdata;
    for (unsigned i = 1; i < words->len; i++, argv++) {
        bool is_folder;
        const char *value = plan_include_value(argv, &is_folder);
        if (value && !g_path_is_absolute(value)) {
            words_add(forced, value);
        } else if (value && (path_below(value, root) || path_below(root, value))) {
            if (is_folder) {
                words_add_once(mirror->folders, value);
                make_folder(mirror, value);
            } else {
                include_walk_file(&mirror->walk, value);
            }
            redirect(mirror, &argv[1]);
        }
    }
    if (path_below(*argv, root)) {
        include_walk_file(&mirror->walk, *argv);
        redirect(mirror, argv);
    }
    for (unsigned i = 0; i < forced->len; i++)
        include_walk_header(&mirror->walk, forced->pdata[i], NULL);
    return copy_included(mirror, error);
}

void mirror_restore_paths(Mirror *mirror, Output *output)
{
    g_ptr_array_set_size(mirror->direct, 0);
    Marker marker;
    for (const char *at = bytes_text(output->out); marker_find(at, &marker); at = marker.end) {
        g_autofree char *path = marker.enters ? marker_file(&marker) : NULL;
        if (path && *path != '<' && !path_below(path, mirror->prefix))
            words_add_once(mirror->direct, path);
    }
    bytes_replace(&output->out, mirror->prefix, "");
    bytes_replace(&output->err, mirror->prefix, "");
}

/* Links to folders are entered only one level deep, since they may lead in circles. */
static void copy_all_below(Mirror *mirror, const char *folder)
{
    if (!path_below(folder, mirror->tree->root) ||
        !g_hash_table_add(mirror->listed, g_strdup(folder)))
        return;
    g_autofree char *real = tree_resolve(mirror->tree, folder);
    g_autoptr(GPtrArray) names = tree_list(mirror->tree, folder);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (is_source_name(name))
            include_walk_file(&mirror->walk, path);
        else if (*name != '.' && g_str_equal(real, folder))
            copy_all_below(mirror, path);
    }
}

static void copy_looked_up(const char *folder, const Include *include, void *data)
{
    Mirror *mirror = data;
    if (!include->name) {
        /* No output tells which name a macro has asked about. */
        copy_all_below(mirror, folder);
        for (unsigned i = 0; i < mirror->folders->len; i++)
            copy_all_below(mirror, mirror->folders->pdata[i]);
        return;
    }
    bool is_beside = include->is_quoted && path_below(folder, mirror->tree->root);
    include_walk_header(&mirror->walk, include->name, is_beside ? folder : NULL);
}

/* An absolute #include, CPATH or a link from outside can lead past the mirror. */
static bool check_direct_read(Mirror *mirror, const char *path, GError **error)
{
    g_autofree char *real = path_resolve(path, NULL);
    const char *root = mirror->tree->root;
    if (!path_below(real, root) && !path_below(path, root))
        return true;
    g_autoptr(GBytes) theirs = tree_read(mirror->tree, path, NULL);
    g_autoptr(GBytes) ours = tree_read(NULL, path, NULL);
    if (theirs && ours ? g_bytes_equal(theirs, ours) : theirs == ours)
        return true;
    return fail(error,
                "%s differs in %s, but is included by a path that always leads to the working "
                "tree; include it through an -I folder inside the repository",
                path_for_display(path), mirror->tree->name);
}

bool mirror_complete(Mirror *mirror, const Preprocessed *run, bool *has_grown, GError **error)
{
    unsigned before = g_hash_table_size(mirror->copied);
    for (unsigned i = 0; i < run->entered->len; i++) {
        const Entered *entered = &g_array_index(run->entered, Entered, i);
        /* The tree may have a header of that name in a place that is searched earlier. */
        g_autofree char *beside = g_strconcat(mirror->prefix, entered->includer_folder, NULL);
        const char *folder =
            g_file_test(beside, G_FILE_TEST_IS_DIR) ? entered->includer_folder : NULL;
        for (unsigned j = 0; i > 0 && j < run->folders->len; j++) {
            const char *name = path_below(entered->path, run->folders->pdata[j]);
            if (name)
                include_walk_header(&mirror->walk, name, folder);
        }
    }
    search_path_each_lookup(run, mirror->tree, copy_looked_up, mirror);
    if (!copy_included(mirror, error))
        return false;
    *has_grown = g_hash_table_size(mirror->copied) > before;
    for (unsigned i = 0; !*has_grown && i < mirror->direct->len; i++) {
        g_autofree char *path = path_absolute(mirror->direct->pdata[i], run->directory);
        if (!check_direct_read(mirror, path, error))
            return false;
    }
    return true;
}
