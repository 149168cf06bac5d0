#include "toolchain/includes.h"

#include "base/file.h"
#include "base/words.h"

#include <string.h>

static void include_clear(void *include)
{
    g_free(((Include *)include)->name);
}

static bool is_directive(const char *text, const char *word)
{
    if (word - text >= 4 && after_prefix(word - 4, "has_"))
        return true;
    while (word > text && (word[-1] == ' ' || word[-1] == '\t'))
        word--;
    return word > text && word[-1] == '#';
}

GArray *includes_scan(GBytes *content)
{
    GArray *includes = g_array_new(FALSE, FALSE, sizeof(Include));
    g_array_set_clear_func(includes, include_clear);
    const char *text = bytes_text(content);
    for (const char *at = text; (at = strstr(at, "include"));) {
        bool counts = is_directive(text, at);
        at += strlen("include");
        const char *after_next = after_prefix(at, "_next");
        at = after_next ? after_next : at;
        at += strspn(at, " \t(");
        if (!counts || (*at != '"' && *at != '<'))
            continue;
        size_t length = strcspn(at + 1, *at == '"' ? "\"\r\n" : ">\r\n");
        Include include = {g_strndup(at + 1, length), *at == '"', after_next != NULL};
        g_array_append_val(includes, include);
        at += length;
    }
    return includes;
}
