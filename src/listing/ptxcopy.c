#include "listing/ptxcopy.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/cubin.h"

#include <string.h>

/* A cubin linked from several modules has several, and then none can be used. */
static const CubinSection *find_copy(const Cubin *cubin)
{
    const CubinSection *found = NULL;
    for (unsigned i = 0; cubin && i < cubin->sections->len; i++) {
        const CubinSection *section = &g_array_index(cubin->sections, CubinSection, i);
        if (!after_prefix(section->name, ".nv_debug_ptx_txt") || !section->data)
            continue;
        if (found)
            return NULL;
        found = section;
    }
    return found;
}

bool cubin_has_ptx_lines(GBytes *bytes)
{
    g_autoptr(Cubin) cubin = cubin_new(bytes, NULL);
    return find_copy(cubin) != NULL;
}

/* A line without its spaces, as far as one of `stops`. Moves on to the next. */
static GString *take_line(const char **text, const char *stops)
{
    GString *line = g_string_new("");
    for (; **text && !strchr(stops, **text); ++*text)
        if (!g_ascii_isspace(**text))
            g_string_append_c(line, **text);
    *text = strchrnul(*text, '\n');
    *text += **text != '\0';
    return line;
}

/* The two are spaced differently, and either may have lost its comments. */
static bool has_same_lines(const char *copy, const char *candidate)
{
    while (*copy) {
        g_autoptr(GString) ours = take_line(&copy, "/\n");
        g_autoptr(GString) theirs = take_line(&candidate, "\n");
        if (!strstr(theirs->str, ours->str))
            return false;
    }
    return true;
}

GBytes *ptx_of_cubin(GBytes *bytes, const GPtrArray *candidates)
{
    g_autoptr(Cubin) cubin = cubin_new(bytes, NULL);
    const CubinSection *section = find_copy(cubin);
    if (!section)
        return NULL;
    g_autoptr(GString) copy = g_string_new_len((const char *)section->data, (gssize)section->size);
    for (size_t i = 0; i < copy->len; i++)
        copy->str[i] = copy->str[i] ? copy->str[i] : '\n';

    const char *start = strstr(copy->str, ".version ");
    for (unsigned i = 0; start && i < candidates->len; i++) {
        const char *body = strstr(bytes_text(candidates->pdata[i]), ".version ");
        if (body && has_same_lines(start, body))
            return g_string_free_to_bytes(
                g_string_append(g_string_new_len(copy->str, start - copy->str), body));
    }
    return bytes_from_text(copy->str);
}
