#include "cli/options.h"

#include "analysis/occupancy.h"
#include "base/cache.h"
#include "base/path.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/grammar.h"
#include "toolchain/arch.h"
#include "toolchain/filetype.h"

#include <stdlib.h>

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

/* What may come before the file: a range, two revisions, or another file. Returns how many. */
static unsigned take_other_side(Options *options, char **words)
{
    unsigned count = g_strv_length(words);
    bool is_diff = options->command == COMMAND_DIFF;
    if (count < 2 || (!is_diff && options->command != COMMAND_LOG))
        return 0;
    if (is_diff && count == 2 && (is_source_name(*words) || is_artifact(*words)) &&
        g_file_test(*words, G_FILE_TEST_IS_REGULAR)) {
        options->diff.old_file = path_resolve_folders(*words, NULL);
        return 1;
    }
    bool has_two = is_diff && count > 2;
    options->diff.range = g_strjoin("..", words[0], has_two ? words[1] : NULL, NULL);
    return 1 + has_two;
}

static bool take_operands(Options *options, char **words, GError **error)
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

/* Options that would have no effect beside another, or on the kind of file that is named. */
static bool check_conflicts(const Options *options, GError **error)
{
    const Request *request = options->request;
    const DiffSpec *diff = &options->diff;
    const RunOptions *run = options->order;
    bool is_view = options->command == COMMAND_VIEW;
    bool is_diff = options->command == COMMAND_DIFF;
    bool is_built = request->build || (request->file && is_artifact(request->file));
    /* The viewer may turn to another file, and the other side of a diff may be a source. */
    bool is_all_built = is_built && !is_view && !(diff->old_file && !is_artifact(diff->old_file));
    bool lacks_file = is_view && !request->file && !options->demo;
    bool reads_report = run->report && !is_view;
    const char *const built = "on code that cupane does not compile";
    const struct {
        bool applies;
        const char *option, *circumstance;
    } conflicts[] = {
        {is_built && request->instances, "--instantiate", built},
        {is_built && request->unit, "--unit", built},
        {is_built && request->entry, "--entry", built},
        {is_all_built && request->database, "--database", built},
        {is_all_built && request->remote, "--remote", built},
        {options->no_database && request->database, "--database", "with --no-database"},
        {options->no_database && request->entry, "--entry", "with --no-database"},
        {request->remote && diff->old_cuda, "--old-cuda", "with --remote"},
        {lacks_file && diff->range, "--diff", "without a FILE"},
        {lacks_file && diff->index, "--index", "without a FILE"},
        {lacks_file && diff->old_flags, "--old-flags", "without a FILE"},
        {lacks_file && diff->old_arch, "--old-arch", "without a FILE"},
        {lacks_file && diff->old_cuda, "--old-cuda", "without a FILE"},
        {is_diff && options->report.source && options->report.ptx, "--ptx", "with --source"},
        {is_diff && options->report.source && options->report.sass, "--sass", "with --source"},
        {is_diff && options->report.ptx && options->report.sass, "--sass", "with --ptx"},
        {reads_report && run->program, "--program", "with --report"},
        {reads_report && run->arguments, "--args", "with --report"},
        {reads_report && run->input, "--input", "with --report"},
        {reads_report && run->tool_flags, "--tool-flags", "with --report"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++)
        if (conflicts[i].applies)
            return fail(error, "%s has no effect %s; leave it out", conflicts[i].option,
                        conflicts[i].circumstance);
    return true;
}

static void drop_what_has_no_effect(Options *options)
{
    if (options->settings->file)
        say_each(options->settings->file->notes);
    Subcommand command = options->command;
    if (!options->line || command == COMMAND_VIEW || command == COMMAND_DEBUG)
        return;
    const char *file = options->request->file;
    bool has_lines = !is_artifact(file) || g_str_has_suffix(file, ".ptx");
    if (has_lines && (command == COMMAND_SHOW || command == COMMAND_STATS))
        return;
    say("line %u has no effect here; --kernel chooses kernels", options->line);
    options->line = 0;
}

static bool apply_settings(Options *options, GError **error)
{
    const Settings *settings = options->settings = settings_load(error);
    if (!settings)
        return false;
    Request *request = options->request;
    request->no_cache = options->no_cache;
    request->settings_flags = g_strdupv(settings->flags);
    request->settings_arch = g_strdup(settings->arch);
    request->settings_cuda = g_strdup(settings->cuda);
    request->no_database = options->no_database;
    request->trusts = options->trusts;
    request->is_lazy = options->command == COMMAND_VIEW || options->command == COMMAND_STATS;
    RunOptions *run = options->order;
    run->kernel = g_strdup(request->kernel);
    run->output = options->output ? path_normalise(options->output, NULL) : NULL;
    run->folder = g_strdup(settings->job_folder);
    /* The launcher of the settings asks for a GPU, which a history has no use for. */
    if (!run->launcher && options->command != COMMAND_LOG)
        run->launcher = g_strdup(settings->launcher);
    cache_set_limit(settings->cache_mebibytes);
    return true;
}

static bool read_values(Options *options, GError **error)
{
    Target target;
    guint64 count = 0;
    if (options->count &&
        !g_ascii_string_to_unsigned(options->count, 10, 1, G_MAXINT, &count, NULL))
        return fail(error, "--max-count takes a number from 1 up, not '%s'", options->count);
    options->max_count = (int)count;
    if (options->request->arch && !target_parse(options->request->arch, &target, error))
        return false;
    if (options->diff.old_arch && !target_parse(options->diff.old_arch, &target, error))
        return false;
    g_auto(GStrv) old_flags =
        words_parse(options->diff.old_flags ? options->diff.old_flags : "", error);
    if (!old_flags)
        return false;
    return !options->block || launch_parse(options->block, &options->report.launch, error);
}

Options *options_parse(char **argv, GError **error)
{
    g_autoptr(Options) options = g_new0(Options, 1);
    options->request = g_new0(Request, 1);
    options->order = g_new0(RunOptions, 1);
    options->words = g_strdupv(argv);
    g_autoptr(GPtrArray) own = words_new();
    for (; *argv && !g_str_equal(*argv, "--"); argv++)
        words_add(own, *argv);
    options->request->flags = g_strdupv(*argv ? argv + 1 : argv);

    g_auto(GStrv) words = words_to_strv(own);
    if (!grammar_parse(options, &words, error))
        return NULL;
    if (options->version)
        return g_steal_pointer(&options);
    if (!take_operands(options, words + 1, error) || !check_conflicts(options, error) ||
        !apply_settings(options, error) || !read_values(options, error))
        return NULL;
    drop_what_has_no_effect(options);
    return g_steal_pointer(&options);
}

void options_free(Options *options)
{
    diff_spec_clear(&options->diff);
    g_free(options->block);
    g_free(options->count);
    g_free(options->as);
    g_strfreev(options->limits);
    request_free(options->request);
    run_options_free(options->order);
    g_strfreev(options->breakpoints);
    g_strfreev(options->words);
    g_clear_pointer(&options->settings, settings_free);
    g_free(options->output);
    g_free(options->theme);
    g_free(options);
}
