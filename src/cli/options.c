#include "cli/options.h"

#include "base/cache.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/arch.h"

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
    [COMMAND_EXPORT] = {"export", "FILE", "write NAME.ARCH.{ptx,sass,cubin}"},
    [COMMAND_DOCTOR] = {"doctor", "", "what was found, and what is missing"},
};

#define FOR(command) (1U << COMMAND_##command)
#define FOR_ALL (~0U)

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
    const Entry entries[] = {
        TEXT(FOR_ALL, "arch", 0, &request->arch, "sm_XX", "the GPU architecture"),
        TEXT(~FOR(DOCTOR), "kernel", 0, &options->kernel, "PATTERN", "only kernels that match"),
        TEXT(FOR_ALL, "cuda", 0, &request->cuda, "DIR", "the toolkit to use"),
        SWITCH(FOR_ALL, "no-cache", &options->no_cache, "neither read nor write the cache"),
        SWITCH(FOR(SHOW) | FOR(STATS), "json", &options->json, "print JSON"),
        SWITCH(FOR(SHOW), "ptx", &options->ptx, "show: only the PTX"),
        SWITCH(FOR(SHOW), "sass", &options->sass, "show: only the SASS"),
        TEXT(FOR(EXPORT), "output", 'o', &options->output, "DIR", "export: where to write"),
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
        bool is_given = each->entry.arg == G_OPTION_ARG_NONE
                            ? *(gboolean *)each->entry.arg_data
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

static bool take_operands(Options *options, char **words, GError **error)
{
    for (Subcommand command = COMMAND_VIEW + 1; *words && command < COMMAND_COUNT; command++)
        if (g_str_equal(*words, commands[command].name))
            options->command = command;
    words += options->command != COMMAND_VIEW;

    unsigned most = options->command == COMMAND_DOCTOR || options->demo ? 0 : 1;
    if (g_strv_length(words) > most)
        return fail(error, "one word too many: '%s'; see cupane --help", words[most]);
    if (*words)
        take_file(options, *words);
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
    if (!request->cuda)
        request->cuda = g_strdup(settings->cuda);
    cache_set_limit(settings->cache_mebibytes);
    Target target;
    return !request->arch || target_parse(request->arch, &target, error);
}

Options *options_new(char **argv, GError **error)
{
    g_autoptr(Options) options = g_new0(Options, 1);
    options->request = g_new0(Request, 1);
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
    bool ok = options->version ||
              (take_operands(options, words + 1, error) &&
               check_entries(entries, options->command, error) && apply_settings(options, error));
    return ok ? g_steal_pointer(&options) : NULL;
}

void options_free(Options *options)
{
    request_free(options->request);
    g_clear_pointer(&options->settings, settings_free);
    g_free(options->kernel);
    g_free(options->output);
    g_free(options->theme);
    g_free(options);
}
