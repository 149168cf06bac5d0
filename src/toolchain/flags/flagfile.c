#include "toolchain/flags/flagfile.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <string.h>

enum { DEPTH_LIMIT = 15 };

/* No tool splits as a shell does: none knows comments, and a backslash acts within quotes too. */
typedef struct {
    const char *separators;
    const char *quotes;
    bool keeps_quotes;
    bool keeps_backslashes;
} Rules;

static const Rules nvidia_file = {.separators = " \t\r\n", .quotes = "\""};
static const Rules gnu_file = {.separators = " \t\r\n\f\v", .quotes = "\"'"};
static const Rules nvcc_list = {.separators = ",", .quotes = "\"", .keeps_quotes = true};
static const Rules nvcc_variable = {
    .separators = " \t\r\n", .quotes = "\"", .keeps_quotes = true, .keeps_backslashes = true};

static char **split(const char *text, const Rules *rules, GError **error)
{
    g_autoptr(GPtrArray) words = words_new();
    while (*(text += strspn(text, rules->separators))) {
        GString *word = g_string_new("");
        char quote = 0;
        for (; *text && (quote || !strchr(rules->separators, *text)); text++) {
            bool is_quote = quote ? *text == quote : strchr(rules->quotes, *text) != NULL;
            if (is_quote)
                quote = (char)(quote ? 0 : *text);
            else if (*text == '\\' && text[1] && !rules->keeps_backslashes)
                text++;
            if (!is_quote || rules->keeps_quotes)
                g_string_append_c(word, *text);
        }
        g_ptr_array_add(words, g_string_free(word, FALSE));
        if (quote && rules != &gnu_file)
            return fail_null(error, "a quote is not closed in %s",
                             (char *)words->pdata[words->len - 1]);
    }
    return words_to_strv(words);
}

bool nvcc_keeps_quotes(const char *word, const char *previous)
{
    const char *flag = word[0] == '-' ? word : previous;
    return after_prefix(flag, "-D") || after_prefix(flag, "--define-macro") ||
           after_prefix(flag, "-X") || strstr(flag, "-options");
}

/* From a word in a file, nvcc takes off a second layer of quotes, which it keeps on its command
 * line. */
static char *as_on_command_line(const char *word)
{
    GString *result = g_string_new("");
    for (; *word; word++) {
        if (*word == '"')
            continue;
        if (*word == '\\' && word[1])
            g_string_append_c(result, *word++);
        g_string_append_c(result, *word);
    }
    return g_string_free(result, FALSE);
}

char **flag_file_read(const FlagFiles *files, const char *name, Syntax syntax, unsigned depth,
                      GError **error)
{
    if (depth >= DEPTH_LIMIT)
        return fail_null(error, "option files include each other without end");
    g_autofree char *path = path_normalise(name, files->directory);
    if (files->paths)
        words_add_once(files->paths, path);
    g_autoptr(GBytes) content = tree_read(files->tree, path, error);
    if (!content)
        return NULL;
    char **words = split(after_byte_order_mark(bytes_text(content)),
                         syntax == SYNTAX_GNU ? &gnu_file : &nvidia_file, error);
    if (!words) {
        g_prefix_error(error, "%s: ", path_for_display(path));
        return NULL;
    }
    for (char **word = words; syntax == SYNTAX_NVIDIA && *word; word++) {
        g_autofree char *written = *word;
        *word = as_on_command_line(written);
    }
    return words;
}

bool flag_files_visit(const FlagFiles *files, const char *list, Syntax syntax, unsigned depth,
                      FlagFileVisitor visit, void *data, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", syntax == SYNTAX_GNU ? 1 : -1);
    for (char **name = names; *name; name++) {
        g_auto(GStrv) words = flag_file_read(files, *name, syntax, depth, error);
        if (!words || !visit(words, depth + 1, data, error))
            return false;
    }
    return true;
}

char **split_nvcc_variable(const char *text, GError **error)
{
    char **words = split(text, &nvcc_variable, error);
    for (unsigned i = 0; words && words[i]; i++) {
        if (nvcc_keeps_quotes(words[i], i ? words[i - 1] : ""))
            continue;
        g_autofree char *written = words[i];
        words[i] = replace_all(written, "\"", "");
    }
    return words;
}

char **split_nvcc_list(const char *text, GError **error)
{
    return split(text, &nvcc_list, error);
}
