#include "compare/include_hash.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/planner/plan.h"
#include "toolchain/project/includes.h"
#include "toolchain/project/project.h"

struct IncludeHash {
    const Request *request;
    const Repository *repository;

    /* Of the working tree and of every revision so far. A file that a revision does not use may
     * make a commit look relevant, but none is missed. */
    GPtrArray *settings; /* where flags come from */
    GPtrArray *folders;  /* the search path */
    GPtrArray *forced;   /* headers that a flag includes */
    GHashTable *planned; /* the hashes of the settings whose flags are in those */

    GHashTable *includes; /* blob id -> what it includes */
    GPtrArray *files;     /* of the last version; most commits leave them all alone */
    uint64_t files_hash;
};

static bool add_recipe(IncludeHash *reach, Recipe *recipe, GError **error)
{
    const char *root = reach->repository->root;
    for (unsigned i = 0; i < recipe->settings->len; i++)
        words_add_once(reach->settings, recipe->settings->pdata[i]);
    g_autoptr(Plan) plan = plan_new(recipe, false, reach->repository->cancel, error);
    if (!plan)
        return false;
    for (char **word = plan->preprocess; *word; word++) {
        bool is_folder;
        const char *value = plan_include_value(word, &is_folder);
        if (!value)
            continue;
        g_autofree char *path = path_normalise(value, recipe->directory);
        if (!is_folder) {
            /* It is looked for where the compiler runs, and then like any header. */
            words_add_once(reach->forced, path);
            words_add_once(reach->forced, value);
        } else if (path_below(path, root) || path_below(root, path)) {
            words_add_once(reach->folders, path);
        }
    }
    return true;
}

/* The working tree may have lost a project file that earlier commits had. */
static void add_project_files(IncludeHash *reach)
{
    g_autoptr(GPtrArray) folders = project_folders_above(reach->request->file);
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], PROJECT_FILE_NAME, NULL);
        words_add_once(reach->settings, path);
    }
}

IncludeHash *include_hash_new(const Request *request, Recipe *recipe, const Repository *repository,
                              GError **error)
{
    g_autoptr(IncludeHash) reach = g_new(IncludeHash, 1);
    *reach = (IncludeHash){.request = request,
                           .repository = repository,
                           .settings = words_new(),
                           .folders = words_new(),
                           .forced = words_new(),
                           .planned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .includes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                             (GDestroyNotify)g_array_unref),
                           .files = words_new()};
    add_project_files(reach);
    return add_recipe(reach, recipe, error) ? g_steal_pointer(&reach) : NULL;
}

void include_hash_free(IncludeHash *reach)
{
    g_ptr_array_unref(reach->settings);
    g_ptr_array_unref(reach->folders);
    g_ptr_array_unref(reach->forced);
    g_hash_table_unref(reach->planned);
    g_hash_table_unref(reach->includes);
    g_ptr_array_unref(reach->files);
    g_free(reach);
}

/* A file that the revision lacks adds nothing. */
static uint64_t hash_files(const GPtrArray *paths, Revision *revision)
{
    uint64_t hash = 0;
    for (unsigned i = 0; i < paths->len; i++) {
        const char *id = revision_file_id(revision, paths->pdata[i]);
        if (id)
            hash += hash_combine(hash_text(paths->pdata[i]), hash_text(id));
    }
    return hash;
}

/* Returns whether the revision's settings had not been met before. */
static bool learn_flags(IncludeHash *reach, Revision *revision)
{
    uint64_t hash = hash_files(reach->settings, revision);
    if (!g_hash_table_add(reach->planned, g_strdup_printf("%" G_GINT64_MODIFIER "x", hash)))
        return false;
    g_autoptr(Recipe) recipe = recipe_new(reach->request, &revision->tree, NULL, NULL);
    if (recipe && !recipe->artifact)
        add_recipe(reach, recipe, NULL);
    return true;
}

static const GArray *includes_of(IncludeHash *reach, Revision *revision, const char *path)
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

static void try_path(IncludeHash *reach, Revision *revision, GHashTable *tried, const char *folder,
                     const char *name)
{
    char *path = path_normalise(name, folder);
    if (g_hash_table_add(tried, path) && revision_file_id(revision, path))
        words_add(reach->files, path);
}

static void find_files(IncludeHash *reach, Revision *revision, const char *unit)
{
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_ptr_array_set_size(reach->files, 0);
    words_add(reach->files, unit);
    g_hash_table_add(tried, g_strdup(unit));
    for (unsigned i = 0; i < reach->forced->len; i++)
        for (unsigned j = 0; j <= reach->folders->len; j++)
            try_path(reach, revision, tried, j ? reach->folders->pdata[j - 1] : NULL,
                     reach->forced->pdata[i]);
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
    reach->files_hash = hash_files(reach->files, revision);
}

uint64_t include_hash_version(IncludeHash *reach, Revision *revision, const char *unit)
{
    bool has_new_flags = learn_flags(reach, revision);
    bool has_same_unit = reach->files->len && g_str_equal(reach->files->pdata[0], unit);
    if (has_new_flags || !has_same_unit || hash_files(reach->files, revision) != reach->files_hash)
        find_files(reach, revision, unit);
    return hash_combine(reach->files_hash, hash_files(reach->settings, revision));
}
