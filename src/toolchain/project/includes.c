#include "toolchain/project/includes.h"

#include "base/file.h"
#include "base/words.h"
#include "toolchain/filetype.h"

#include <string.h>

static void include_clear(void *include)
{
    g_free(((Include *)include)->name);
}

static bool is_directive(const char *text, const char *word)
{
    while (word > text && (word[-1] == ' ' || word[-1] == '\t'))
        word--;
    return word > text && word[-1] == '#';
}

/* In capitals too, as libraries wrap __has_include in macros of their own. */
static bool is_query(const char *text, const char *word)
{
    return word - text >= 4 && g_ascii_strncasecmp(word - 4, "has_", 4) == 0;
}

static bool is_in_definition(const char *text, const char *word)
{
    const char *newline = memrchr(text, '\n', word - text);
    const char *line = newline ? newline + 1 : text;
    const char *define = memmem(line, word - line, "define ", strlen("define "));
    return define && is_directive(text, define);
}

static void scan_for(GArray *includes, const char *text, const char *keyword, bool keeps_computed)
{
    for (const char *at = text; (at = strstr(at, keyword));) {
        const char *word = at;
        at += strlen(keyword);
        bool asks = is_query(text, word);
        if (!asks && !is_directive(text, word))
            continue;
        Include include = {.is_next = g_ascii_strncasecmp(at, "_next", strlen("_next")) == 0,
                           .is_query = asks || g_str_equal(keyword, "embed")};
        at += include.is_next ? strlen("_next") : 0;
        if (g_ascii_isalnum(*at) || *at == '_')
            continue;
        at += strspn(at, " \t");
        /* Such as `#ifdef __has_include`. */
        if (asks && *at != '(' && *at != '\\' && !is_in_definition(text, word))
            continue;
        at += strspn(at, " \t(");
        include.is_quoted = *at == '"';
        if (*at == '"' || *at == '<')
            include.name = g_strndup(at + 1, strcspn(at + 1, *at == '"' ? "\"\r\n" : ">\r\n"));
        if (include.name || keeps_computed)
            g_array_append_val(includes, include);
    }
}

static GArray *scan(GBytes *content, bool keeps_computed)
{
    GArray *includes = g_array_new(FALSE, FALSE, sizeof(Include));
    g_array_set_clear_func(includes, include_clear);
    for (const char *const *word = WORDS("include", "INCLUDE", "embed", "import"); *word; word++)
        scan_for(includes, bytes_text(content), *word, keeps_computed);
    return includes;
}

GArray *includes_scan(GBytes *content)
{
    return scan(content, false);
}

GArray *includes_scan_all(GBytes *content)
{
    return scan(content, true);
}

GPtrArray *includes_guess(GBytes *content)
{
    static const char letters[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_./+-";
    GPtrArray *names = words_new();
    const char *text = bytes_text(content);
    for (const char *at = text; *(at += strcspn(at, letters));) {
        size_t length = strspn(at, letters);
        g_autofree char *word = g_strndup(at, length);
        bool is_enclosed = at > text && ((at[-1] == '"' && at[length] == '"') ||
                                         (at[-1] == '<' && at[length] == '>'));
        if (is_source_name(word) ||
            (is_enclosed && (strchr(word, '.') || is_in_definition(text, at))))
            g_ptr_array_add(names, g_steal_pointer(&word));
        at += length;
    }
    return names;
}
