#include "cli/grammar.h"

#include "base/error.h"
#include "base/words.h"
#include "cli/commands.h"

#include <string.h>

#define FOR(command) (1U << COMMAND_##command)
#define FOR_ALL (~0U)
#define FOR_GPU (FOR(VIEW) | FOR(RUN) | FOR(CHECK) | FOR(PROFILE) | FOR(DEBUG))

typedef struct {
    unsigned commands;
    GOptionEntry entry;
    const char *joint; /* between the values of a repeated option; NULL if it takes only one */
    char **given;      /* every value of a TEXT or a LIST */
} Entry;

#define ENTRY(for_commands, between, name, letter, type, field, argument, help)                    \
    {                                                                                              \
        .commands = (for_commands), .entry = {name, letter, 0, type, field, help, argument},       \
        .joint = (between)                                                                         \
    }
#define SWITCH(commands, name, field, help)                                                        \
    ENTRY(commands, NULL, name, 0, G_OPTION_ARG_NONE, field, NULL, help)
/* Text is taken as FILENAME, which passes bytes through whatever the locale. */
#define TEXT(commands, name, letter, ...)                                                          \
    ENTRY(commands, NULL, name, letter, G_OPTION_ARG_FILENAME, __VA_ARGS__)
/* A text whose values are joined if it is repeated. */
#define LIST(commands, name, between, ...)                                                         \
    ENTRY(commands, between, name, 0, G_OPTION_ARG_FILENAME, __VA_ARGS__)
#define ARRAY(commands, name, ...)                                                                 \
    ENTRY(commands, NULL, name, 0, G_OPTION_ARG_FILENAME_ARRAY, __VA_ARGS__)

static void entry_clear(Entry *entry)
{
    g_strfreev(entry->given);
}

static GArray *entries_for(Options *options)
{
    Request *request = options->request;
    RunOptions *run = options->order;
    const Entry entries[] = {
        TEXT(FOR_ALL, "arch", 0, &request->arch, "sm_XX", "the GPU architecture"),
        LIST(~FOR(DOCTOR), "kernel", "\n", &request->kernel, "PATTERN",
             "only kernels that match; may be repeated"),
        TEXT(FOR_ALL, "cuda", 0, &request->cuda, "DIR", "the toolkit to use"),
        TEXT(FOR_ALL, "compiler", 0, &request->compiler, "PATH",
             "nvcc or clang++; with --remote, one of the server's"),
        TEXT(~FOR(DOCTOR), "python", 0, &request->python, "PATH", "the Python that has Triton"),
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
        ARRAY(~FOR(DOCTOR), "instantiate", &request->instances, "'k<4>'",
              "instantiate a template kernel"),
        TEXT(~FOR(DOCTOR), "build", 0, &request->build, "COMMAND", "run your own build instead"),
        TEXT(~FOR(DOCTOR), "artifact", 0, &request->artifact, "PATH", "what that build makes"),
        SWITCH(~FOR(DOCTOR), "trust", &options->trusts,
               "let the project's files choose programs to run"),
        SWITCH(FOR_ALL, "no-cache", &options->no_cache, "neither read nor write the cache"),
        SWITCH(FOR(SHOW) | FOR(STATS) | FOR(DIFF) | FOR(SWEEP) | FOR(LOG) | FOR(CHECK) |
                   FOR(PROFILE),
               "json", &options->report.json, "print JSON"),
        TEXT(FOR(STATS) | FOR(SWEEP), "sort", 0, &options->sort, "COLUMN",
             "stats, sweep: such as registers; the worst first, or with - before it the best"),
        SWITCH(FOR(DIFF), "markdown", &options->report.markdown,
               "diff: print Markdown, for a pull request"),
        TEXT(FOR(VIEW) | FOR(SHOW) | FOR(STATS) | FOR(DIFF) | FOR(SWEEP) | FOR(LOG), "jobs", 'j',
             &options->job_limit, "N", "at most so many builds at once"),
        SWITCH(FOR(SHOW) | FOR(DIFF), "ptx", &options->report.ptx, "show, diff: only the PTX"),
        SWITCH(FOR(SHOW) | FOR(DIFF) | FOR(PROFILE), "sass", &options->report.sass,
               "show, diff: only the SASS; profile: all of it"),
        SWITCH(FOR(DIFF), "source", &options->report.source, "diff: only the source"),
        SWITCH(FOR(DIFF), "summary", &options->report.summary, "diff: only the summary"),
        SWITCH(FOR(SHOW) | FOR(STATS) | FOR(DIFF), "explain", &options->report.explain,
               "show, stats, diff: add the analysis"),
        TEXT(FOR(VIEW) | FOR(SHOW) | FOR(STATS) | FOR(DIFF) | FOR(SWEEP) | FOR(LOG), "block", 0,
             &options->block, "N[,BYTES]", "threads and dynamic shared memory, for occupancy"),
        TEXT(FOR(VIEW), "diff", 0, &options->diff.range, "REV[..REV]", "open the viewer on a diff"),
        SWITCH(FOR(DIFF) | FOR(VIEW), "index", &options->diff.index, "compare with the index"),
        LIST(FOR(DIFF) | FOR(VIEW), "old-flags", " ", &options->diff.old_flags, "FLAGS",
             "compare with a build under these flags"),
        TEXT(FOR(DIFF) | FOR(VIEW), "old-arch", 0, &options->diff.old_arch, "sm_XX",
             "compare with another architecture"),
        TEXT(FOR(DIFF) | FOR(VIEW), "old-cuda", 0, &options->diff.old_cuda, "DIR",
             "compare with another toolkit"),
        TEXT(FOR(DIFF) | FOR(VIEW), "old-kernel", 0, &options->diff.old_kernel, "PATTERN",
             "compare that kernel with the one of --kernel"),
        TEXT(FOR(DIFF), "as", 0, &options->as, "FILE",
             "diff: build two files as if each were this one"),
        SWITCH(FOR(LOG), "bisect", &options->bisects,
               "log: find the first commit that breaks a limit"),
        ARRAY(FOR(DIFF) | FOR(STATS) | FOR(LOG), "fail-on", &options->limits, "LIMIT",
              "exit with 1 only if a limit is broken"),
        TEXT(FOR(LOG), "max-count", 'n', &options->count, "N", "log: at most so many commits"),
        TEXT(FOR(EXPORT) | FOR(PROFILE), "output", 'o', &options->output, "PATH",
             "export: the folder; profile: keep the report there"),
        TEXT(FOR_GPU, "program", 0, &run->program, "COMMAND", "run your own executable"),
        LIST(FOR_GPU, "args", " ", &run->arguments, "WORDS", "the program's arguments"),
        TEXT(FOR_GPU, "input", 0, &run->input, "FILE", "the program's standard input"),
        TEXT(FOR_GPU | FOR(LOG) | FOR(STATS) | FOR(DIFF), "launcher", 0, &run->launcher, "COMMAND",
             "such as 'srun -p gpu --gres=gpu:1'"),
        LIST(FOR(VIEW) | FOR(CHECK), "tool", ",", &run->tools, "LIST",
             "check: memcheck,racecheck,initcheck,synccheck"),
        LIST(FOR(CHECK) | FOR(PROFILE) | FOR(DEBUG), "tool-flags", " ", &run->tool_flags, "FLAGS",
             "more for compute-sanitizer, ncu or cuda-gdb"),
        TEXT(FOR(VIEW) | FOR(PROFILE), "report", 0, &run->report, "FILE",
             "read this report of ncu"),
        ARRAY(FOR(DEBUG), "break", &options->breakpoints, "[FILE:]LINE",
              "debug: one more breakpoint"),
        TEXT(FOR(VIEW), "theme", 0, &options->theme, "NAME",
             "dark, light, colour-blind, mono or a file"),
        SWITCH(FOR(VIEW), "goto", &options->goes_to, "move the running viewer to FILE:LINE"),
        SWITCH(FOR(VIEW), "demo", &options->demo, "view a built-in example"),
        SWITCH(FOR_ALL, "version", &options->version, "print the version"),
    };
    GArray *array = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(array, (GDestroyNotify)entry_clear);
    return g_array_append_vals(array, entries, G_N_ELEMENTS(entries));
}

static GOptionContext *context_for(const GArray *entries)
{
    GOptionContext *context = g_option_context_new("[COMMAND] [FILE] [-- COMPILER FLAGS]");
    g_autoptr(GString) summary = g_string_new("CUDA source, PTX and SASS side by side.\n");
    for (int i = 0; i < COMMAND_COUNT; i++) {
        g_autofree char *usage = g_strjoin(" ", subcommands[i].name, subcommands[i].usage, NULL);
        g_string_append_printf(summary, "\n  cupane %-28s %s", g_strstrip(usage),
                               subcommands[i].help);
    }
    g_option_context_set_summary(context, summary->str);
    g_option_context_set_description(context,
                                     "In the viewer, ? lists the keys. See also cupane(1).");
    FOR_EACH_VALUE(Entry, each, entries) {
        GOptionEntry entry = each->entry;
        /* GLib would keep only the last value. */
        if (entry.arg == G_OPTION_ARG_FILENAME) {
            entry.arg = G_OPTION_ARG_FILENAME_ARRAY;
            entry.arg_data = &each->given;
        }
        g_option_context_add_main_entries(context, (GOptionEntry[]){entry, {0}}, NULL);
    }
    return context;
}

static bool take_text(const Entry *each, GError **error)
{
    char **given = each->given;
    char **field = each->entry.arg_data;
    if (each->joint) {
        *field = g_strjoinv(each->joint, given);
        return true;
    }
    /* An empty value withdraws the one before it. */
    for (; given[1]; given++)
        if (*given[0] && *given[1] && !g_str_equal(given[0], given[1]))
            return fail(error, "--%s takes one value, but has both '%s' and '%s'",
                        each->entry.long_name, given[0], given[1]);
    *field = g_strdup(*given);
    return true;
}

static bool take_entries(const GArray *entries, Subcommand command, GError **error)
{
    FOR_EACH_VALUE(const Entry, each, entries) {
        if (each->given && !take_text(each, error))
            return false;
        bool is_given = each->entry.arg == G_OPTION_ARG_NONE
                            ? *(gboolean *)each->entry.arg_data
                            : *(void **)each->entry.arg_data != NULL;
        if (is_given && !(each->commands & 1U << command))
            return fail(error, "--%s is not an option of %s; see cupane --help",
                        each->entry.long_name,
                        command == COMMAND_VIEW ? "the viewer" : subcommands[command].name);
    }
    return true;
}

/* git takes -n5 and -5 for a count, and make -j5, which GLib does not. */
static void spell_out_counts(char **words)
{
    bool is_log = word_in("log", (const char *const *)words);
    for (unsigned i = 1; words[i]; i++) {
        bool is_value = word_in(words[i - 1], WORDS("-n", "--max-count", "-j", "--jobs"));
        if (is_value || !g_regex_match_simple(is_log ? "^-[nj]?[0-9]+$" : "^-j[0-9]+$", words[i],
                                              G_REGEX_RAW, 0))
            continue;
        const char *option = words[i][1] == 'j' ? "--jobs=" : "--max-count=";
        take_string(&words[i], g_strconcat(option, words[i] + strspn(words[i], "-nj"), NULL));
    }
}

bool grammar_parse(Options *options, char ***words, GError **error)
{
    g_autoptr(GArray) entries = entries_for(options);
    g_autoptr(GOptionContext) context = context_for(entries);
    g_autoptr(GError) refusal = NULL;
    spell_out_counts(*words);
    if (!g_option_context_parse_strv(context, words, &refusal))
        return fail(error, "%s; compiler flags follow --, and --help lists the rest",
                    refusal->message);
    for (Subcommand command = COMMAND_VIEW + 1; command < COMMAND_COUNT; command++)
        if (g_strcmp0((*words)[1], subcommands[command].name) == 0)
            options->command = command;
    return options->version || take_entries(entries, options->command, error);
}
