#include "pipeline/preprocess/lookups.h"

#include "base/file.h"
#include "base/words.h"
#include "pipeline/preprocess/searchpath.h"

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

static void scan_toolchain_file(const Scan *scan, const char *path, const char *folder)
{
    g_autoptr(GBytes) text = tree_read(NULL, path, NULL);
    g_autoptr(GArray) includes = includes_scan(text);
    FOR_EACH_VALUE(const Include, include, includes)
        if (include->is_query)
            scan->look_up(folder, include, scan->data);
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

static void look_up_guesses(const Scan *scan, GBytes *text)
{
    g_autoptr(GPtrArray) names = includes_guess(text);
    FOR_EACH(char, name, names)
        FOR_EACH(const char, folder, scan->askers)
            scan->look_up(folder, &(Include){name, .is_quoted = true, .is_next = true}, scan->data);
}

bool lookups_each(const Preprocessed *run, Tree *tree, LookUp look_up, void *data)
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
            scan_toolchain_file(&scan, path, folder);
            continue;
        }
        scan_users_text(&scan, tree_read(tree, path, NULL), folder);
        if (run->missing)
            look_up(folder, &(Include){run->missing, .is_quoted = true}, data);
    }
    for (unsigned i = 0; askers->len && i < texts->len; i++)
        look_up_guesses(&scan, texts->pdata[i]);
    return scan.is_complete;
}
