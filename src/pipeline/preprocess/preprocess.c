#include "pipeline/preprocess/preprocess.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "listing/diagnostics.h"
#include "pipeline/preprocess/marker.h"
#include "pipeline/preprocess/mirror.h"
#include "pipeline/preprocess/searchpath.h"
#include "toolchain/command.h"
#include "toolchain/filetype.h"

#include <string.h>

static void entered_clear(void *pointer)
{
    Entered *entered = pointer;
    g_free(entered->path);
    g_free(entered->includer_folder);
}

void preprocessed_clear(Preprocessed *result)
{
    g_clear_pointer(&result->text, g_bytes_unref);
    g_clear_pointer(&result->log, g_free);
    g_clear_pointer(&result->entered, g_array_unref);
    g_clear_pointer(&result->folders, g_ptr_array_unref);
    g_clear_pointer(&result->absent_folders, g_ptr_array_unref);
    g_clear_pointer(&result->toolchain_folders, g_ptr_array_unref);
    g_clear_pointer(&result->command, g_strfreev);
    g_clear_pointer(&result->missing, g_free);
}

static void read_markers(Preprocessed *result, const Recipe *recipe)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) folders = words_new(); /* of the files being read, outermost first */
    result->entered = g_array_new(FALSE, FALSE, sizeof(Entered));
    g_array_set_clear_func(result->entered, entered_clear);
    Entered unit = {.path = g_strdup(recipe->unit), .includer_folder = g_strdup(recipe->directory)};
    g_array_append_val(result->entered, unit);
    g_hash_table_add(seen, unit.path);
    g_ptr_array_add(folders, g_path_get_dirname(recipe->unit));

    Marker marker;
    for (const char *at = bytes_text(result->text); marker_find(at, &marker); at = marker.end) {
        if (marker.leaves && folders->len > 1)
            g_ptr_array_remove_index(folders, folders->len - 1);
        if (!marker.enters)
            continue;
        g_autofree char *name = marker_file(&marker);
        g_autofree char *path = path_absolute(name, recipe->directory);
        const char *includer_folder = folders->pdata[folders->len - 1];
        g_ptr_array_add(folders, g_path_get_dirname(path));
        if (*name == '<' || g_hash_table_contains(seen, path))
            continue;
        Entered entered = {g_steal_pointer(&path), g_strdup(includer_folder), marker.is_system};
        g_array_append_val(result->entered, entered);
        g_hash_table_add(seen, entered.path);
    }
}

char *missing_header(const char *line)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "fatal error: (?|'(.*?)' file not found|(.*?): No such file)", line, G_REGEX_RAW, 0);
    return g_strv_length(parts) > 1 ? g_strdup(parts[1]) : NULL;
}

/* Takes what -v printed out of the messages. */
static void read_log(Preprocessed *result, const char *text, const Recipe *recipe)
{
    result->folders = words_new();
    result->absent_folders = words_new();
    GString *log = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool in_list = false;
    for (char **each = lines; *each; each++) {
        char *line = *each;
        const char *absent = after_prefix(line, "ignoring nonexistent directory \"");
        if (absent && *absent) {
            line[strlen(line) - 1] = '\0';
            g_ptr_array_add(result->absent_folders, path_absolute(absent, recipe->directory));
        } else if (g_str_has_suffix(line, "search starts here:")) {
            in_list = true;
            result->quote_folders = result->folders->len;
        } else if (in_list && *line == ' ') {
            g_ptr_array_add(result->folders, path_absolute(line + 1, recipe->directory));
        } else if (in_list) {
            in_list = false;
        } else if (!after_prefix(line, "ignoring duplicate") &&
                   !after_prefix(line, "clang -cc1 version") &&
                   !after_prefix(line, "  as it is a")) {
            g_string_append_printf(log, "%s\n", line);
            if (!result->missing)
                result->missing = missing_header(line);
        }
    }
    result->log = g_string_free(log, FALSE);
}

bool preprocess_wraps(const Recipe *recipe)
{
    g_autofree char *appendix = recipe_appendix(recipe);
    return *appendix || is_header_name(recipe->unit);
}

static bool run_once(const Recipe *recipe, const Plan *plan, Tree *tree, Mirror *mirror,
                     const char *scratch, GCancellable *cancel, Preprocessed *result,
                     GError **error)
{
    g_autoptr(GPtrArray) words = search_path_command(recipe, plan, tree, scratch);
    g_auto(GStrv) resolved = words_to_strv(words);
    words_add(words, "-Wp,-v");
    g_autofree char *wrapper = g_build_filename(scratch, "wrapper.cu", NULL);
    if (preprocess_wraps(recipe)) {
        g_autofree char *appendix = recipe_appendix(recipe);
        g_autoptr(GBytes) text = bytes_from_text(appendix);
        if (!file_write(wrapper, text, error))
            return false;
        words_add_all(words, (char *[]){"-include", recipe->unit, wrapper, NULL});
    } else {
        words_add(words, recipe->unit);
    }
    if (mirror && !mirror_redirect(mirror, words, error))
        return false;

    g_auto(GStrv) environment = plan_environment(plan, scratch);
    Command command = {.words = words, .directory = recipe->directory, .environment = environment};
    g_auto(Output) output = {0};
    if (!process_run(&command, cancel, &output, error))
        return false;
    if (output.signal)
        return fail(error, "the preprocessor crashed: %s", g_strsignal(output.signal));
    if (mirror)
        mirror_restore_paths(mirror, &output);
    bytes_replace(&output.out, wrapper, INSTANTIATION_FILE);
    bytes_replace(&output.err, wrapper, INSTANTIATION_FILE);
    preprocessed_clear(result);
    *result = (Preprocessed){.succeeded = output.succeeded,
                             .command = g_steal_pointer(&resolved),
                             .directory = recipe->directory,
                             .text = g_steal_pointer(&output.out)};
    read_markers(result, recipe);
    read_log(result, bytes_text(output.err), recipe);
    search_path_classify(result, plan, tree);
    return true;
}

bool preprocess(const Recipe *recipe, const Plan *plan, Tree *tree, GCancellable *cancel,
                Preprocessed *result, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return false;
    g_autoptr(Mirror) mirror = tree ? mirror_new(tree, scratch) : NULL;
    bool has_grown = false;
    do {
        if (!run_once(recipe, plan, tree, mirror, scratch, cancel, result, error) ||
            (mirror && !mirror_complete(mirror, result, &has_grown, error)))
            return false;
    } while (has_grown);
    return true;
}
