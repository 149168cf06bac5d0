#include "batch/units.h"

#include "base/path.h"
#include "base/walk.h"
#include "base/words.h"
#include "git/files.h"
#include "toolchain/filetype.h"
#include "toolchain/project/unit.h"

#include <string.h>

typedef struct {
    Request *request; /* its file is the anchor of the folder in hand */
    const TargetTree *sides;
    GCancellable *cancel;
    GPtrArray *units;
    GHashTable *seen;
} UnitSearch;

char *units_anchor(char *const *paths)
{
    if (paths && !g_file_test(*paths, G_FILE_TEST_IS_DIR))
        return g_strdup(*paths);
    g_autofree char *folder = path_resolve(paths ? *paths : ".", NULL);
    return g_build_filename(folder, "*.cu", NULL);
}

static void add_unit(UnitSearch *search, const char *path)
{
    if (g_hash_table_add(search->seen, g_strdup(path)))
        words_add(search->units, path);
}

/* Without a `folder`, every entry counts, even one outside the project. */
static bool add_entries(UnitSearch *search, Tree *tree, const char *folder, unsigned *count,
                        GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_new(tree);
    g_auto(Unit) found = {0};
    if (!unit_find_database(search->request, snapshot, true, &found, error))
        return false;
    for (unsigned i = 0; found.entries && i < found.entries->len; i++) {
        g_autofree char *path =
            path_resolve_folders(((Entry *)found.entries->pdata[i])->file, NULL);
        if (folder && !path_below(path, folder))
            continue;
        add_unit(search, path);
        ++*count;
    }
    return true;
}

static void add_files(UnitSearch *search, const char *folder)
{
    g_autoptr(GPtrArray) names = walk_files(folder, is_unit_name, search->cancel);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        /* CMake leaves its tests of the compiler there. */
        if (!strstr(name, "CMakeFiles/"))
            add_unit(search, path);
    }
}

/* Neither the disk nor today's database knows of these. */
static void add_deleted(UnitSearch *search, const Revision *revision, const char *folder)
{
    g_autoptr(GArray) files = repository_files(revision->repository, revision->id, NULL);
    for (unsigned i = 0; files && i < files->len; i++) {
        const char *path = g_array_index(files, TrackedFile, i).path;
        if (is_unit_name(path) && path_below(path, folder) && !tree_has_file(NULL, path))
            add_unit(search, path);
    }
}

static bool add_folder(UnitSearch *search, const char *named, GError **error)
{
    take_string(&search->request->file,
                units_anchor(named ? (char *[]){(char *)named, NULL} : NULL));
    g_autofree char *folder =
        named ? path_resolve(named, NULL) : project_root(search->request->file);
    g_autoptr(Snapshot) snapshot = snapshot_new(NULL);
    g_autoptr(Project) project = project_load(search->request->file, snapshot, error);
    if (!project)
        return false;
    if (project->build)
        return fail(error, "%s has a build command, which makes one artifact; name a file",
                    path_for_display(project->path));
    unsigned entries = 0;
    for (int side = OLD; side <= (search->sides ? NEW : OLD); side++) {
        Tree *tree = search->sides ? search->sides[side].tree : NULL;
        if (!add_entries(search, tree, named ? folder : NULL, &entries, error))
            return false;
    }
    if (!entries)
        add_files(search, folder);
    for (int side = OLD; search->sides && side <= NEW; side++)
        if (search->sides[side].revision)
            add_deleted(search, search->sides[side].revision, folder);
    return true;
}

GPtrArray *units_find(const Request *request, char *const *paths, const TargetTree *sides,
                      GCancellable *cancel, GError **error)
{
    g_autoptr(Request) anchored = request_copy(request);
    g_autoptr(GPtrArray) units = words_new();
    g_autoptr(GHashTable) seen = string_table_new(NULL);
    UnitSearch search = {
        .request = anchored, .sides = sides, .cancel = cancel, .units = units, .seen = seen};
    if (!paths && !add_folder(&search, NULL, error))
        return NULL;
    for (char *const *path = paths; path && *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_IS_DIR))
            add_unit(&search, *path);
        else if (!add_folder(&search, *path, error))
            return NULL;
    }
    if (!units->len)
        return fail_null(error, "there is no CUDA unit %s; name a file, or a database with -p",
                         paths ? "in those folders" : "in this project");
    g_ptr_array_sort(units, words_compare);
    return g_steal_pointer(&units);
}
