#include "base/words.h"

#include <string.h>

GPtrArray *words_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void words_add(GPtrArray *words, const char *word)
{
    g_ptr_array_add(words, g_strdup(word));
}

void words_add_printf(GPtrArray *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(words, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void words_add_all(GPtrArray *words, char *const *more)
{
    for (; more && *more; more++)
        words_add(words, *more);
}

void words_extend(GPtrArray *words, const GPtrArray *more)
{
    FOR_EACH(const char, word, more)
        words_add(words, word);
}

bool words_contain(const GPtrArray *words, const char *word)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)words, word, g_str_equal, NULL);
}

void words_add_once(GPtrArray *words, const char *word)
{
    if (!words_contain(words, word))
        words_add(words, word);
}

char **words_to_strv(const GPtrArray *words)
{
    char **strv = g_new0(char *, words->len + 1);
    for (unsigned i = 0; i < words->len; i++)
        strv[i] = g_strdup(words->pdata[i]);
    return strv;
}

char *words_join(const GPtrArray *words, const char *separator)
{
    g_auto(GStrv) strv = words_to_strv(words);
    return g_strjoinv(separator, strv);
}

int words_compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int words_compare_versions(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

char **words_parse(const char *text, GError **error)
{
    char **words = NULL;
    if (!text[strspn(text, " \t\r\n")])
        return g_new0(char *, 1);
    return g_shell_parse_argv(text, NULL, &words, error) ? words : NULL;
}

char *word_quote(const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=/.,:@%";
    bool is_plain = *word && !word[strspn(word, plain)];
    return is_plain ? g_strdup(word) : g_shell_quote(word);
}

char *words_quote(char *const *words)
{
    g_autoptr(GPtrArray) quoted = words_new();
    for (; words && *words; words++)
        g_ptr_array_add(quoted, word_quote(*words));
    return words_join(quoted, " ");
}

char *words_to_shell(const GPtrArray *words)
{
    g_auto(GStrv) strv = words_to_strv(words);
    return words_quote(strv);
}

GHashTable *string_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

bool word_in(const char *word, const char *const *list)
{
    return g_strv_contains(list, word);
}

const char *after_prefix(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

void take_string(char **field, char *value)
{
    g_free(*field);
    *field = value;
}

char *replace_all(const char *text, const char *from, const char *to)
{
    g_auto(GStrv) parts = g_strsplit(text, from, -1);
    return g_strjoinv(to, parts);
}

const char *after_byte_order_mark(const char *text)
{
    const char *rest = after_prefix(text, "\uFEFF");
    return rest ? rest : text;
}

size_t common_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

void set_string(char **field, const char *value)
{
    char *copy = g_strdup(value);
    g_free(*field);
    *field = copy;
}
