#include "cli/operands.h"

#include "base/path.h"
#include "base/walk.h"
#include "base/words.h"
#include "cli/commands.h"
#include "pipeline/frontend/folder.h"
#include "toolchain/filetype.h"

#include <stdlib.h>
#include <string.h>

/* FILE, FILE:LINE, or FILE:LINE:COLUMN as compilers print it. */
static void take_file(Options *options, const char *word)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(.+?):([0-9]{1,9})(:[0-9]*)?:?$", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(pattern, word, 0);
    if (g_strv_length(parts) > 2 && !g_file_test(word, G_FILE_TEST_EXISTS)) {
        word = parts[1];
        options->line = (unsigned)strtoul(parts[2], NULL, 10);
    }
    options->request->file = path_resolve_folders(word, NULL);
}

/* A folder may have the name of a branch, which then counts unless it is the last word. */
static bool is_revision(const char *word, bool is_last)
{
    if (!is_last && g_file_test(word, G_FILE_TEST_EXISTS) && !is_source_name(word)) {
        g_autofree char *here = path_resolve(".", NULL);
        g_autoptr(Repository) repository = repository_open(here, NULL, NULL);
        g_autofree char *id = repository ? repository_resolve(repository, word, NULL) : NULL;
        return id && !g_str_equal(word, ".");
    }
    g_autofree char *without_line = g_strndup(word, strcspn(word, ":"));
    bool is_file_name =
        is_source_name(without_line) || is_python_name(without_line) || is_artifact(word);
    return !g_file_test(word, G_FILE_TEST_EXISTS) && !(is_file_name && is_last);
}

static bool is_code_file(const char *word)
{
    return (is_source_name(word) || is_python_name(word) || is_artifact(word)) &&
           g_file_test(word, G_FILE_TEST_IS_REGULAR);
}

/* What may come before the paths: a range, two revisions, or another file. Returns how many. */
static unsigned take_other_side(Options *options, char **words)
{
    unsigned count = g_strv_length(words);
    if (options->command == COMMAND_LOG && count >= 2) {
        options->diff.range = g_strdup(words[0]);
        return 1;
    }
    if (options->command != COMMAND_DIFF)
        return 0;
    if (count == 2 && is_code_file(words[0]) && !g_file_test(words[1], G_FILE_TEST_IS_DIR)) {
        options->diff.old_file = path_resolve_folders(*words, NULL);
        return 1;
    }
    unsigned taken = 0;
    while (taken < MIN(count, 2) && is_revision(words[taken], taken + 1 == count))
        taken++;
    if (taken)
        options->diff.range = g_strjoin("..", words[0], taken > 1 ? words[1] : NULL, NULL);
    return taken;
}

static bool has_only_built_code(const char *folder)
{
    g_autoptr(GPtrArray) units = walk_files(folder, is_unit_name, NULL);
    g_autoptr(GPtrArray) built = units->len ? words_new() : folder_list_code(folder, NULL);
    return built->len > 0;
}

static bool wants_project(const Options *options, char **words)
{
    Subcommand command = options->command;
    bool is_diff_view = command == COMMAND_VIEW && diff_spec_is_given(&options->diff);
    if (options->demo || options->request->artifact ||
        (command != COMMAND_STATS && command != COMMAND_DIFF && !is_diff_view))
        return false;
    if (g_strv_length(words) != 1)
        return true;
    return g_file_test(*words, G_FILE_TEST_IS_DIR) &&
           !(command == COMMAND_STATS && has_only_built_code(*words));
}

static void take_paths(Options *options, char **words)
{
    options->is_project = true;
    options->paths = *words ? g_strdupv(words) : NULL;
    for (char **path = options->paths; path && *path; path++)
        take_string(path, path_resolve_folders(*path, NULL));
}

bool operands_take(Options *options, char **words, GError **error)
{
    Request *request = options->request;
    if (!request->build != !request->artifact)
        return fail(error, "--build and --artifact go together");
    char **paths[] = {&request->artifact, &request->unit, &request->database,
                      &options->order->input, &options->order->report};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *relative = *paths[i];
        *paths[i] = relative ? path_resolve_folders(relative, NULL) : NULL;
    }
    words += (options->command != COMMAND_VIEW);
    if (options->as) {
        if (g_strv_length(words) != 2 || options->diff.index ||
            diff_spec_has_variant(&options->diff))
            return fail(error, "usage: cupane diff --as FILE OLD NEW");
        request->file = path_resolve_folders(options->as, NULL);
        options->diff.old_file = path_normalise(words[0], NULL);
        options->diff.new_file = path_normalise(words[1], NULL);
        return true;
    }
    words += take_other_side(options, words);
    if (options->diff.range && options->diff.index)
        return fail(error, "compare with either a revision or --index");
    if (wants_project(options, words)) {
        take_paths(options, words);
        return true;
    }
    unsigned most = options->command == COMMAND_DOCTOR || options->demo ? 0 : 1;
    if (g_strv_length(words) > most)
        return fail(error, "one word too many: '%s'; see cupane --help", words[most]);
    if (*words)
        take_file(options, *words);
    else if (options->request->artifact)
        options->request->file = g_strdup(options->request->artifact);
    else if (most && options->command != COMMAND_VIEW)
        return fail(error, "usage: cupane %s [OPTIONS] %s [-- COMPILER FLAGS]",
                    subcommands[options->command].name, subcommands[options->command].usage);
    return true;
}
