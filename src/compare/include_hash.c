#include "compare/include_hash.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/words.h"
#include "pipeline/build.h"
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
    GPtrArray *forced;   /* headers that a flag includes, and the files of linked units */
    GHashTable *planned; /* the hashes of the settings whose flags are in those */

    GHashTable *includes; /* blob id, or path if untracked -> what it includes */
    Revision *revision;   /* that is being walked */
    GPtrArray *files;     /* of the last version; most commits leave them all alone */
    uint64_t files_hash;
};

static bool add_recipe(IncludeHash *hasher, Recipe *recipe, GError **error)
{
    const char *root = hasher->repository->root;
    FOR_EACH(const char, path, recipe->settings)
        words_add_once(hasher->settings, path);
    if (!recipe->front_end->plan && !recipe->front_end->is_remote)
        return true;
    g_autoptr(Plan) plan = plan_new(recipe, false, hasher->repository->cancel, error);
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
            words_add_once(hasher->forced, path);
            words_add_once(hasher->forced, value);
        } else if (path_below(path, root) || path_below(root, path)) {
            words_add_once(hasher->folders, path);
        }
    }
    return true;
}

/* Only a build finds the units that a kernel is linked with, the modules that Python imports, and
 * the files of the user's own command. */
static void add_linked_files(IncludeHash *hasher)
{
    Job job = {.request = hasher->request, .cancel = hasher->repository->cancel};
    g_autoptr(Build) build = build_run(&job);
    for (unsigned i = 0; build && i < build->inputs->all->len; i++)
        if (inputs_at(build->inputs, i)->kind == INPUT_PROJECT)
            words_add_once(hasher->forced, inputs_at(build->inputs, i)->path);
}

IncludeHash *include_hash_new(const Request *request, Recipe *recipe, const Repository *repository,
                              GError **error)
{
    g_autoptr(IncludeHash) hasher = g_new(IncludeHash, 1);
    *hasher = (IncludeHash){.request = request,
                            .repository = repository,
                            .settings = words_new(),
                            .folders = words_new(),
                            .forced = words_new(),
                            .planned = string_table_new(NULL),
                            .includes = string_table_new((GDestroyNotify)g_array_unref),
                            .files = words_new()};
    /* The working tree may have lost a project file that earlier commits had. */
    g_autoptr(GPtrArray) folders = project_folders_above(request->file);
    FOR_EACH(const char, folder, folders) {
        g_ptr_array_add(hasher->settings, g_build_filename(folder, PROJECT_FILE_NAME, NULL));
        if (recipe->database)
            g_ptr_array_add(hasher->settings, g_build_filename(folder, "CMakeLists.txt", NULL));
    }
    if ((recipe->flags.relocatable || !recipe->front_end->plan) && !recipe->front_end->is_remote)
        add_linked_files(hasher);
    return add_recipe(hasher, recipe, error) ? g_steal_pointer(&hasher) : NULL;
}

void include_hash_free(IncludeHash *hasher)
{
    g_ptr_array_unref(hasher->settings);
    g_ptr_array_unref(hasher->folders);
    g_ptr_array_unref(hasher->forced);
    g_hash_table_unref(hasher->planned);
    g_hash_table_unref(hasher->includes);
    g_ptr_array_unref(hasher->files);
    g_free(hasher);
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
static bool learn_flags(IncludeHash *hasher, Revision *revision)
{
    uint64_t hash = hash_files(hasher->settings, revision);
    if (!g_hash_table_add(hasher->planned, g_strdup_printf("%" G_GINT64_MODIFIER "x", hash)))
        return false;
    g_autoptr(Recipe) recipe =
        recipe_new(hasher->request, &revision->tree, hasher->repository->cancel, NULL);
    if (recipe && recipe->front_end->compiles_source)
        add_recipe(hasher, recipe, NULL);
    return true;
}

static bool visit(const char *path, GArray **includes, void *data)
{
    IncludeHash *hasher = data;
    const char *id = revision_file_id(hasher->revision, path);
    if (!id && !tree_has_file(&hasher->revision->tree, path))
        return false;
    /* A file lent by the working tree has no history, but what it includes may. */
    const char *key = id ? id : path;
    if (!g_hash_table_contains(hasher->includes, key)) {
        g_autoptr(GBytes) content = tree_read(&hasher->revision->tree, path, NULL);
        g_hash_table_insert(hasher->includes, g_strdup(key), includes_scan(content));
    }
    *includes = g_array_ref(g_hash_table_lookup(hasher->includes, key));
    words_add(hasher->files, path);
    return true;
}

uint64_t include_hash_version(IncludeHash *hasher, Revision *revision, const char *unit)
{
    bool has_new_flags = learn_flags(hasher, revision);
    bool has_same_unit = hasher->files->len && g_str_equal(hasher->files->pdata[0], unit);
    if (has_new_flags || !has_same_unit ||
        hash_files(hasher->files, revision) != hasher->files_hash) {
        g_auto(IncludeWalk) walk = {
            .visit = visit, .data = hasher, .folders = hasher->folders, .tries_every_folder = true};
        hasher->revision = revision;
        g_ptr_array_set_size(hasher->files, 0);
        include_walk_file(&walk, unit);
        for (unsigned i = 0; i < hasher->forced->len; i++)
            include_walk_header(&walk, hasher->forced->pdata[i], "/");
        include_walk_follow(&walk);
        hasher->files_hash = hash_files(hasher->files, revision);
    }
    return hash_combine(hasher->files_hash, hash_files(hasher->settings, revision));
}
