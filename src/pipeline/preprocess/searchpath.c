#include "pipeline/preprocess/searchpath.h"

#include "base/path.h"
#include "base/words.h"

char *search_path_value(const Recipe *recipe, const Plan *plan, Tree *tree, unsigned index,
                        char **folder)
{
    bool is_folder;
    const char *value = index ? plan_include_value(plan->preprocess + index - 1, &is_folder) : NULL;
    if (!value)
        return NULL;
    g_autofree char *path = path_absolute(value, recipe->directory);
    g_autofree char *followed = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *real = tree_resolve(tree, followed);
    if (folder)
        *folder = g_steal_pointer(&followed);
    if (is_folder)
        return g_steal_pointer(&real);
    /* A forced header that is not here is looked for like any other. */
    if (!tree_has_file(tree, path))
        return g_strdup(value);
    return g_build_filename(real, path_name(path), NULL);
}

GPtrArray *search_path_command(const Recipe *recipe, const Plan *plan, Tree *tree,
                               const char *scratch)
{
    GPtrArray *words = plan_command(plan->preprocess, scratch);
    for (unsigned i = 0; i < words->len; i++) {
        g_autofree char *value = search_path_value(recipe, plan, tree, i, NULL);
        if (value)
            set_string((char **)&words->pdata[i], value);
    }
    return words;
}

static bool is_below_any(const char *path, const GPtrArray *folders)
{
    for (unsigned i = 0; i < folders->len; i++)
        if (path_below(path, folders->pdata[i]))
            return true;
    return false;
}

static bool is_named_by_command(const Preprocessed *run, const char *folder)
{
    bool is_folder;
    for (char **word = run->command; *word; word++)
        if (g_strcmp0(plan_include_value(word, &is_folder), folder) == 0)
            return true;
    return false;
}

static bool is_named_by_environment(const Preprocessed *run, const char *real_folder)
{
    for (const char *const *name = WORDS("CPATH", "CPLUS_INCLUDE_PATH"); *name; name++) {
        g_auto(GStrv) items = g_strsplit(g_getenv(*name) ? g_getenv(*name) : "", ":", -1);
        for (char **item = items; *item; item++) {
            g_autofree char *real = path_resolve(*item, run->directory);
            if (g_str_equal(real, real_folder))
                return true;
        }
    }
    return false;
}

static void classify(Preprocessed *run, const Plan *plan, const Tree *tree,
                     const GPtrArray *folders)
{
    FOR_EACH(const char, folder, folders) {
        g_autofree char *real = path_resolve(folder, NULL);
        bool is_users = is_named_by_command(run, folder) || is_named_by_environment(run, real) ||
                        (tree && path_below(folder, tree->root));
        if (!is_users || is_below_any(real, plan->toolkit_includes))
            words_add(run->toolchain_folders, folder);
    }
}

void search_path_classify(Preprocessed *run, const Plan *plan, const Tree *tree)
{
    run->toolchain_folders = words_new();
    classify(run, plan, tree, run->folders);
    classify(run, plan, tree, run->absent_folders);
}

bool search_path_in_toolchain(const Preprocessed *run, const char *path)
{
    return is_below_any(path, run->toolchain_folders);
}
