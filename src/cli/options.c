#include "cli/options.h"

#include "base/cache.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/arch.h"
#include "toolchain/filetype.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    const char *usage;
    const char *help;
} commands[COMMAND_COUNT] = {
    [COMMAND_VIEW] = {"", "[FILE[:LINE]]", "the viewer; with no FILE, a picker"},
    [COMMAND_SHOW] = {"show", "FILE", "the listing, source interleaved"},
    [COMMAND_STATS] = {"stats", "FILE", "a row of resources per kernel"},
    [COMMAND_DIFF] = {"diff", "[REV[..REV]] FILE",
                      "REV (by default HEAD) against the working tree"},
    [COMMAND_LOG] = {"log", "[RANGE] FILE", "what each commit did to each kernel"},
    [COMMAND_EXPORT] = {"export", "FILE", "write NAME.ARCH.{ptx,sass,cubin}"},
    [COMMAND_RUN] = {"run", "FILE", "build the whole program, and run it"},
    [COMMAND_CHECK] = {"check", "FILE", "compute-sanitizer's findings, on their instructions"},
    [COMMAND_PROFILE] = {"profile", "FILE", "ncu's samples, by line and instruction"},
    [COMMAND_DEBUG] = {"debug", "FILE[:LINE]", "cuda-gdb, stopped at that line"},
    [COMMAND_DOCTOR] = {"doctor", "", "what was found, and what is missing"},
};

#define FOR(command) (1U << COMMAND_##command)
#define FOR_ALL (~0U)
#define FOR_GPU (FOR(VIEW) | FOR(RUN) | FOR(CHECK) | FOR(PROFILE) | FOR(DEBUG))

typedef struct {
    unsigned commands;
    GOptionEntry entry;
} Entry;

/* Text is taken as FILENAME, which passes bytes through whatever the locale. */
#define SWITCH(commands, name, field, help)                                                        \
    {                                                                                              \
        commands,                                                                                  \
        {                                                                                          \
            name, 0, 0, G_OPTION_ARG_NONE, field, help, NULL                                       \
        }                                                                                          \
    }
#define TEXT(commands, name, letter, field, argument, help)                                        \
    {                                                                                              \
        commands,                                                                                  \
        {                                                                                          \
            name, letter, 0, G_OPTION_ARG_FILENAME, field, help, argument                          \
        }                                                                                          \
    }

static GArray *entries_for(Options *options)
{
    Request *request = options->request;
    Order *order = options->order;
    const Entry entries[] = {
        TEXT(FOR_ALL, "arch", 0, &request->arch, "sm_XX", "the GPU architecture"),
        TEXT(~FOR(DOCTOR), "kernel", 0, &request->kernel, "PATTERN", "only kernels that match"),
        TEXT(FOR_ALL, "cuda", 0, &request->cuda, "DIR", "the toolkit to use"),
        TEXT(FOR_ALL, "compiler", 0, &request->compiler, "PATH",
             "nvcc or clang++; with --remote, one of the server's"),
        TEXT(~(FOR(CHECK) | FOR(DEBUG)), "remote", 0, &request->remote, "URL",
             "compile on a Compiler Explorer server"),
        TEXT(~FOR(DOCTOR), "database", 'p', &request->database, "DIR",
             "where compile_commands.json is"),
        SWITCH(~FOR(DOCTOR), "no-database", &options->no_database,
               "take no flags from compile_commands.json"),
        TEXT(~FOR(DOCTOR), "entry", 0, &request->entry, "N|TEXT",
             "which of several database entries"),
        TEXT(~FOR(DOCTOR), "unit", 0, &request->unit, "FILE",
             "the source to compile a header through"),
        {~FOR(DOCTOR),
         {"instantiate", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->instances,
          "instantiate a template kernel", "'k<4>'"}},
        TEXT(~FOR(DOCTOR), "build", 0, &request->build, "COMMAND", "run your own build instead"),
        TEXT(~FOR(DOCTOR), "artifact", 0, &request->artifact, "PATH", "what that build makes"),
        SWITCH(~FOR(DOCTOR), "trust", &options->trusts,
               "let the project's files choose programs to run"),
        SWITCH(FOR_ALL, "no-cache", &options->no_cache, "neither read nor write the cache"),
        SWITCH(FOR(SHOW) | FOR(STATS) | FOR(DIFF) | FOR(LOG) | FOR(CHECK) | FOR(PROFILE), "json",
               &options->json, "print JSON"),
        SWITCH(FOR(SHOW) | FOR(DIFF), "ptx", &options->ptx, "show, diff: only the PTX"),
        SWITCH(FOR(SHOW) | FOR(DIFF) | FOR(PROFILE), "sass", &options->sass,
               "show, diff: only the SASS; profile: all of it"),
        SWITCH(FOR(DIFF), "source", &options->source, "diff: only the source"),
        SWITCH(FOR(DIFF), "summary", &options->summary, "diff: only the summary"),
        SWITCH(FOR(SHOW) | FOR(STATS) | FOR(DIFF), "explain", &options->explain,
               "show, stats, diff: add the analysis"),
        TEXT(FOR(VIEW) | FOR(SHOW) | FOR(STATS) | FOR(DIFF), "block", 0, &options->block,
             "N[,BYTES]", "threads and dynamic shared memory, for occupancy"),
        TEXT(FOR(VIEW), "diff", 0, &options->range, "REV[..REV]", "open the viewer on a diff"),
        SWITCH(FOR(DIFF) | FOR(VIEW), "index", &options->index, "compare with the index"),
        TEXT(FOR(DIFF) | FOR(VIEW), "old-flags", 0, &options->old_flags, "FLAGS",
             "compare with a build under these flags"),
        TEXT(FOR(DIFF) | FOR(VIEW), "old-arch", 0, &options->old_arch, "sm_XX",
             "compare with another architecture"),
        TEXT(FOR(DIFF) | FOR(VIEW), "old-cuda", 0, &options->old_cuda, "DIR",
             "compare with another toolkit"),
        TEXT(FOR(DIFF), "as", 0, &options->as, "FILE",
             "diff: build two files as if each were this one"),
        {FOR(DIFF) | FOR(STATS),
         {"fail-on", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->limits,
          "exit with 1 only if a limit is broken", "LIMIT"}},
        {FOR(LOG),
         {"max-count", 'n', 0, G_OPTION_ARG_INT, &options->max_count,
          "log: at most so many commits", "N"}},
        TEXT(FOR(EXPORT) | FOR(PROFILE), "output", 'o', &options->output, "PATH",
             "export: the folder; profile: keep the report there"),
        TEXT(FOR_GPU, "program", 0, &order->program, "COMMAND", "run your own executable"),
        TEXT(FOR_GPU, "args", 0, &order->arguments, "WORDS", "the program's arguments"),
        TEXT(FOR_GPU, "input", 0, &order->input, "FILE", "the program's standard input"),
        TEXT(FOR_GPU | FOR(LOG), "launcher", 0, &order->launcher, "COMMAND",
             "such as 'srun -p gpu --gres=gpu:1'"),
        TEXT(FOR(VIEW) | FOR(CHECK), "tool", 0, &order->tools, "LIST",
             "check: memcheck,racecheck,initcheck,synccheck"),
        TEXT(FOR(CHECK) | FOR(PROFILE) | FOR(DEBUG), "tool-flags", 0, &order->tool_flags, "FLAGS",
             "more for compute-sanitizer, ncu or cuda-gdb"),
        TEXT(FOR(VIEW) | FOR(PROFILE), "report", 0, &order->report, "FILE",
             "read this report of ncu"),
        {FOR(DEBUG),
         {"break", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->breakpoints,
          "debug: one more breakpoint", "[FILE:]LINE"}},
        TEXT(FOR(VIEW), "theme", 0, &options->theme, "NAME",
             "dark, light, colour-blind, mono or a file"),
        SWITCH(FOR(VIEW), "demo", &options->demo, "view a built-in example"),
        SWITCH(FOR_ALL, "version", &options->version, "print the version"),
    };
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Entry)), entries,
                               G_N_ELEMENTS(entries));
}

static GOptionContext *context_for(const GArray *entries)
{
    GOptionContext *context = g_option_context_new("[COMMAND] [FILE] [-- COMPILER FLAGS]");
    g_autoptr(GString) summary = g_string_new("CUDA source, PTX and SASS side by side.\n");
    for (int i = 0; i < COMMAND_COUNT; i++) {
        g_autofree char *usage = g_strjoin(" ", commands[i].name, commands[i].usage, NULL);
        g_string_append_printf(summary, "\n  cupane %-26s %s", g_strstrip(usage), commands[i].help);
    }
    g_option_context_set_summary(context, summary->str);
    g_option_context_set_description(context,
                                     "In the viewer, ? lists the keys. See also cupane(1).");
    for (unsigned i = 0; i < entries->len; i++)
        g_option_context_add_main_entries(
            context, (GOptionEntry[]){g_array_index(entries, Entry, i).entry, {0}}, NULL);
    return context;
}

static bool check_entries(const GArray *entries, Subcommand command, GError **error)
{
    for (unsigned i = 0; i < entries->len; i++) {
        const Entry *each = &g_array_index(entries, Entry, i);
        bool is_given = each->entry.arg == G_OPTION_ARG_NONE || each->entry.arg == G_OPTION_ARG_INT
                            ? *(int *)each->entry.arg_data
                            : *(void **)each->entry.arg_data != NULL;
        if (is_given && !(each->commands & 1U << command))
            return fail(error, "--%s is not an option of %s; see cupane --help",
                        each->entry.long_name,
                        command == COMMAND_VIEW ? "the viewer" : commands[command].name);
    }
    return true;
}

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

static Subcommand command_named(const char *word)
{
    for (Subcommand command = COMMAND_VIEW + 1; word && command < COMMAND_COUNT; command++)
        if (g_str_equal(word, commands[command].name))
            return command;
    return COMMAND_VIEW;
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
        options->old_file = path_resolve_folders(*words, NULL);
        return 1;
    }
    bool has_two = is_diff && count > 2;
    options->range = g_strjoin("..", words[0], has_two ? words[1] : NULL, NULL);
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
        if (g_strv_length(words) != 2 || options->index || options_have_variant(options))
            return fail(error, "usage: cupane diff --as FILE OLD NEW");
        request->file = path_resolve_folders(options->as, NULL);
        options->old_file = path_normalise(words[0], NULL);
        options->new_file = path_normalise(words[1], NULL);
        return true;
    }
    words += take_other_side(options, words);
    if (options->range && options->index)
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
                    commands[options->command].name, commands[options->command].usage);
    return true;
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
    request->needs_exact_cubin = options->command == COMMAND_EXPORT;
    options->kernel = request->kernel;
    Order *order = options->order;
    order->kernel = g_strdup(request->kernel);
    order->output = options->output ? path_normalise(options->output, NULL) : NULL;
    order->folder = g_strdup(settings->job_folder);
    /* The launcher of the settings asks for a GPU, which a history has no use for. */
    if (!order->launcher && options->command != COMMAND_LOG)
        order->launcher = g_strdup(settings->launcher);
    cache_set_limit(settings->cache_mebibytes);
    Target target;
    g_auto(GStrv) old_flags = words_parse(options->old_flags ? options->old_flags : "", error);
    return old_flags && (!request->arch || target_parse(request->arch, &target, error));
}

Options *options_new(char **argv, GError **error)
{
    g_autoptr(Options) options = g_new0(Options, 1);
    options->request = g_new0(Request, 1);
    options->order = g_new0(Order, 1);
    options->words = g_strdupv(argv);
    g_autoptr(GPtrArray) own = words_new();
    for (; *argv && !g_str_equal(*argv, "--"); argv++)
        words_add(own, *argv);
    options->request->flags = g_strdupv(*argv ? argv + 1 : argv);

    g_auto(GStrv) words = words_to_strv(own);
    g_autoptr(GArray) entries = entries_for(options);
    g_autoptr(GOptionContext) context = context_for(entries);
    g_autoptr(GError) refusal = NULL;
    if (!g_option_context_parse_strv(context, &words, &refusal)) {
        fail(error, "%s; compiler flags follow --, and --help lists the rest", refusal->message);
        return NULL;
    }
    options->command = command_named(words[1]);
    bool ok = options->version ||
              (check_entries(entries, options->command, error) &&
               take_operands(options, words + 1, error) && apply_settings(options, error) &&
               (!options->block || launch_parse(options->block, &options->launch, error)));
    return ok ? g_steal_pointer(&options) : NULL;
}

bool options_have_variant(const Options *options)
{
    return options->old_file || options->old_flags || options->old_arch || options->old_cuda;
}

void options_free(Options *options)
{
    g_free(options->range);
    g_free(options->block);
    g_free(options->old_file);
    g_free(options->new_file);
    g_free(options->as);
    g_free(options->old_flags);
    g_free(options->old_arch);
    g_free(options->old_cuda);
    g_strfreev(options->limits);
    request_free(options->request);
    order_free(options->order);
    g_strfreev(options->breakpoints);
    g_strfreev(options->words);
    g_clear_pointer(&options->settings, settings_free);
    g_free(options->output);
    g_free(options->theme);
    g_free(options);
}
