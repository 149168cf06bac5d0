#include "run/runoptions.h"

#include "base/words.h"

#include <string.h>

#define EACH_TEXT(order)                                                                           \
    {                                                                                              \
        &(order)->program, &(order)->arguments, &(order)->input, &(order)->launcher,               \
            &(order)->folder, &(order)->tools, &(order)->tool_flags, &(order)->report,             \
            &(order)->output, &(order)->kernel                                                     \
    }

RunOptions *run_options_copy(const RunOptions *order)
{
    RunOptions *copy = g_new(RunOptions, 1);
    *copy = *order;
    char **texts[] = EACH_TEXT(copy);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_strdup(*texts[i]);
    return copy;
}

void run_options_free(RunOptions *order)
{
    if (!order)
        return;
    char **texts[] = EACH_TEXT(order);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(*texts[i]);
    g_free(order);
}

bool run_options_has_launcher(const RunOptions *order)
{
    return order->launcher && order->launcher[strspn(order->launcher, " \t")];
}

void order_add_default(GPtrArray *words, const RunOptions *order, const char *option,
                       const char *value)
{
    g_autofree char *pattern = g_strconcat("(^|\\s)", option, "[\\s=]", NULL);
    if (order->tool_flags && g_regex_match_simple(pattern, order->tool_flags, G_REGEX_RAW, 0))
        return;
    words_add(words, option);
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
