#include "run/runoptions.h"

#include "base/words.h"

#include <string.h>

#define EACH_TEXT(options)                                                                         \
    {                                                                                              \
        &(options)->program, &(options)->arguments, &(options)->input, &(options)->launcher,       \
            &(options)->folder, &(options)->tools, &(options)->tool_flags, &(options)->report,     \
            &(options)->output, &(options)->kernel                                                 \
    }

RunOptions *run_options_copy(const RunOptions *options)
{
    RunOptions *copy = g_new(RunOptions, 1);
    *copy = *options;
    char **texts[] = EACH_TEXT(copy);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_strdup(*texts[i]);
    return copy;
}

void run_options_free(RunOptions *options)
{
    if (!options)
        return;
    char **texts[] = EACH_TEXT(options);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(*texts[i]);
    g_free(options);
}

bool run_options_has_launcher(const RunOptions *options)
{
    return options->launcher && options->launcher[strspn(options->launcher, " \t")];
}

void run_options_add_default(GPtrArray *words, const RunOptions *options, const char *flag,
                             const char *value)
{
    g_autofree char *pattern = g_strconcat("(^|\\s)", flag, "[\\s=]", NULL);
    if (options->tool_flags && g_regex_match_simple(pattern, options->tool_flags, G_REGEX_RAW, 0))
        return;
    words_add(words, flag);
    words_add(words, value);
}

bool run_options_add_words(GPtrArray *words, const char *text, const char *what, GError **error)
{
    g_auto(GStrv) more = words_parse(text ? text : "", error);
    if (!more)
        g_prefix_error(error, "%s: ", what);
    words_add_all(words, more);
    return more != NULL;
}
