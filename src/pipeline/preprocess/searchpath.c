#include "pipeline/preprocess/searchpath.h"

#include "base/file.h"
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

void search_path_classify(Preprocessed *run, const Plan *plan, const Tree *tree)
{
    run->toolchain_folders = words_new();
    g_autoptr(GPtrArray) folders = words_new();
    words_extend(folders, run->folders);
    words_extend(folders, run->absent_folders);
    FOR_EACH(const char, folder, folders) {
        g_autofree char *real = path_resolve(folder, NULL);
        bool is_users = is_named_by_command(run, folder) || is_named_by_environment(run, real) ||
                        (tree && path_below(folder, tree->root));
        if (!is_users || is_below_any(real, plan->toolkit_includes))
            words_add(run->toolchain_folders, folder);
    }
}

bool search_path_in_toolchain(const Preprocessed *run, const char *path)
{
    return is_below_any(path, run->toolchain_folders);
}

typedef struct {
    LookUp look_up;
    void *data;
    GPtrArray *texts;  /* GBytes: the user's files, and the command */
    GPtrArray *askers; /* the folders of those that ask about a name made by a macro */
    bool is_complete;
} Scan;

/* Takes the text. */
static void scan_users_text(Scan *scan, GBytes *text, const char *folder)
{
    g_ptr_array_add(scan->texts, text);
    g_autoptr(GArray) includes = includes_scan_all(text);
    FOR_EACH_VALUE(const Include, include, includes) {
        if (include->name || include->is_query)
            scan->look_up(folder, include, scan->data);
        if (!include->name && include->is_query)
            words_add_once(scan->askers, folder);
        scan->is_complete &= include->name != NULL;
    }
}

static void scan_command(Scan *scan, const Preprocessed *run)
{
    g_autoptr(GString) macros = g_string_new("");
    for (char **word = run->command; *word; word++) {
        bool is_folder;
        const char *value = plan_include_value(word, &is_folder);
        if (value && !is_folder)
            scan->look_up(run->directory, &(Include){(char *)value, .is_quoted = true}, scan->data);
        const char *macro = after_prefix(*word, "-D");
        if (macro)
            g_string_append_printf(macros, "#define %s\n", *macro || !word[1] ? macro : word[1]);
    }
    scan_users_text(scan, bytes_from_text(macros->str), run->directory);
}

bool search_path_each_lookup(const Preprocessed *run, Tree *tree, LookUp look_up, void *data)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GPtrArray) askers = words_new();
    Scan scan = {
        .look_up = look_up, .data = data, .texts = texts, .askers = askers, .is_complete = true};
    scan_command(&scan, run);
    for (unsigned i = 0; i < run->entered->len; i++) {
        const char *path = g_array_index(run->entered, Entered, i).path;
        g_autofree char *folder = g_path_get_dirname(path);
        if (i > 0 && search_path_in_toolchain(run, path)) {
            g_autoptr(GBytes) text = tree_read(NULL, path, NULL);
            g_autoptr(GArray) includes = includes_scan(text);
            FOR_EACH_VALUE(const Include, include, includes)
                if (include->is_query)
                    look_up(folder, include, data);
            continue;
        }
        scan_users_text(&scan, tree_read(tree, path, NULL), folder);
        if (run->missing)
            look_up(folder, &(Include){run->missing, .is_quoted = true}, data);
    }
    for (unsigned i = 0; askers->len && i < texts->len; i++) {
        g_autoptr(GPtrArray) names = includes_guess(texts->pdata[i]);
        FOR_EACH(char, name, names)
            FOR_EACH(const char, folder, askers)
                look_up(folder, &(Include){name, .is_quoted = true, .is_next = true}, data);
    }
    return scan.is_complete;
}
