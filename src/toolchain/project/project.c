#include "toolchain/project/project.h"

#include "base/file.h"
#include "base/keyfile.h"
#include "base/path.h"
#include "base/walk.h"
#include "base/words.h"
#include "toolchain/arch.h"
#include "toolchain/filetype.h"

#include <string.h>

static bool has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A submodule's .git is a file, and its project goes on above it. */
static bool is_top(const char *folder)
{
    g_autofree char *git = g_build_filename(folder, ".git", NULL);
    g_autofree char *content = NULL;
    return g_file_test(git, G_FILE_TEST_IS_DIR) ||
           (g_file_get_contents(git, &content, NULL, NULL) && !strstr(content, "/modules/"));
}

GPtrArray *project_folders_above(const char *file)
{
    GPtrArray *folders = words_new();
    g_autofree char *home = path_resolve(g_get_home_dir(), NULL);
    g_ptr_array_add(folders, g_path_get_dirname(file));
    for (;;) {
        const char *folder = folders->pdata[folders->len - 1];
        g_autofree char *parent = g_path_get_dirname(folder);
        /* Folders like /tmp and /home are nobody's project. */
        if (is_top(folder) || g_str_equal(folder, home) || !strchr(parent + 1, '/'))
            return folders;
        words_add(folders, parent);
    }
}

char *project_root(const char *file)
{
    g_autoptr(GPtrArray) folders = project_folders_above(file);
    const char *root = folders->pdata[0];
    const char *below = "";
    FOR_EACH(const char, folder, folders) {
        bool is_usual_part =
            word_in(below, WORDS("include", "inc", "src", "source", "csrc", "kernels"));
        if (is_usual_part || has(folder, ".git") || has(folder, PROJECT_FILE_NAME) ||
            has(folder, "CMakeLists.txt") || has(folder, "Makefile"))
            root = folder;
        below = path_name(folder);
    }
    return g_strdup(root);
}

GPtrArray *project_find_header(const char *file, const char *name)
{
    g_autofree char *root = project_root(file);
    g_autofree char *ending = g_strconcat("/", name, NULL);
    g_autoptr(GPtrArray) all = walk_files(root, is_source_name, NULL);
    GPtrArray *found = words_new();
    for (unsigned i = 0; i < all->len; i++) {
        g_autofree char *path = g_build_filename(root, all->pdata[i], NULL);
        if (g_str_has_suffix(path, ending))
            words_add(found, path);
    }
    return found;
}

static bool read_entry(const char *group, const char *key, const char *value, void *data,
                       GError **error)
{
    Project *project = data;
    Target target;
    if (!g_str_equal(group, "build"))
        return fail(error, "a project's settings have only the group [build]");
    if (g_str_equal(key, "cuda"))
        return (project->cuda = path_normalise(value, project->folder));
    if (g_str_equal(key, "database"))
        return (project->database = path_normalise(value, project->folder));
    if (g_str_equal(key, "artifact"))
        return (project->artifact = path_normalise(value, project->folder));
    if (g_str_equal(key, "flags"))
        return (project->flags = words_parse(value, error));
    if (g_str_equal(key, "arch"))
        return target_parse(project->arch = g_strdup(value), &target, error);
    if (g_str_equal(key, "compiler"))
        return (project->compiler =
                    strchr(value, '/') ? path_normalise(value, project->folder) : g_strdup(value));
    if (g_str_equal(key, "command"))
        return (project->build = g_strdup(value));
    return fail(
        error,
        "[build] has flags, arch, cuda, compiler, database, command and artifact, but no '%s'",
        key);
}

static char *find_nearest_settings(const char *file, Snapshot *snapshot)
{
    g_autoptr(GPtrArray) folders = project_folders_above(file);
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], PROJECT_FILE_NAME, NULL);
        if (tree_has_file(&snapshot->tree, path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* A file that has moved had the settings of its old folder, unless today's are not tracked. */
static char *find_settings(const char *file, Snapshot *snapshot)
{
    g_autofree char *path = find_nearest_settings(file, snapshot);
    g_autofree char *former = snapshot_former_name(snapshot, file);
    if (!former || (path && snapshot_is_from_disk(snapshot, path)))
        return g_steal_pointer(&path);
    return find_nearest_settings(former, snapshot);
}

static bool read_settings(Project *project, Snapshot *snapshot, GError **error)
{
    project->folder = g_path_get_dirname(project->path);
    const char *shown = path_for_display(project->path);
    g_autoptr(GBytes) content = tree_read(&snapshot->tree, project->path, error);
    if (!content)
        return false;
    if (g_bytes_get_size(content) > MIB)
        return fail(error, "%s is larger than the limit of 1 MiB", shown);
    g_autoptr(KeyFile) values = keyfile_parse(shown, content, error);
    if (!values || !keyfile_read(values, NULL, read_entry, project, error))
        return false;
    project->notes = words_to_strv(values->notes);
    if (!project->build != !project->artifact)
        return fail(error, "%s: command and artifact go together", shown);
    return true;
}

Project *project_load(const char *file, Snapshot *snapshot, GError **error)
{
    g_autoptr(Project) project = g_new0(Project, 1);
    project->path = find_settings(file, snapshot);
    if (project->path && !read_settings(project, snapshot, error))
        return NULL;
    return g_steal_pointer(&project);
}

void project_free(Project *project)
{
    g_free(project->path);
    g_free(project->folder);
    g_strfreev(project->flags);
    g_free(project->arch);
    g_free(project->cuda);
    g_free(project->compiler);
    g_free(project->database);
    g_free(project->build);
    g_free(project->artifact);
    g_strfreev(project->notes);
    g_free(project);
}
