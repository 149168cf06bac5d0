#include "pipeline/alone/tokens.h"

#include <string.h>
#include <xxhash.h>

bool span_is(Span span, const char *text)
{
    return span.length && *span.start == *text && strlen(text) == span.length &&
           memcmp(span.start, text, span.length) == 0;
}

bool span_in(Span span, const char *const *words)
{
    for (; *words; words++)
        if (span_is(span, *words))
            return true;
    return false;
}

static guint hash_span(const void *key)
{
    const Span *span = key;
    return (guint)XXH3_64bits(span->start, span->length);
}

static gboolean spans_are_equal(const void *a, const void *b)
{
    const Span *first = a, *second = b;
    return first->length == second->length &&
           memcmp(first->start, second->start, first->length) == 0;
}

GHashTable *spans_new(void)
{
    return g_hash_table_new_full(hash_span, spans_are_equal, g_free, NULL);
}

Span *span_copy(Span span)
{
    Span *copy = g_new(Span, 1);
    *copy = span;
    return copy;
}

void spans_add(GHashTable *spans, Span span)
{
    if (!g_hash_table_contains(spans, &span))
        g_hash_table_add(spans, span_copy(span));
}

static bool is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || character & 0x80;
}

bool span_is_name(Span span)
{
    return span.length && is_name_character(*span.start) && !g_ascii_isdigit(*span.start);
}

static const char *after_literal(const char *quote)
{
    const char *at = quote + 1;
    while (*at && *at != '\n' && *at != *quote)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == *quote);
}

static const char *after_raw_string(const char *quote)
{
    g_autofree char *ending = g_strdup_printf(")%.*s\"", (int)strcspn(quote + 1, "("), quote + 1);
    const char *found = strstr(quote, ending);
    return found ? found + strlen(ending) : quote + 1;
}

/* Only those whose halves would be taken for a bracket, a colon or an assignment. */
static bool is_pair(const char *at)
{
    if (at[0] == ':' || at[0] == '<' || at[0] == '=')
        return at[1] == at[0] || (at[0] == '<' && at[1] == '=');
    if (at[0] == '>' || at[0] == '!')
        return at[1] == '=';
    return at[0] == '-' && at[1] == '>';
}

static const char *after_token(const char *start)
{
    const char *at = start;
    if (*at == '"' || *at == '\'')
        return after_literal(at);
    if (is_pair(at))
        return at + 2;
    if (!is_name_character(*at))
        return at + (*at != '\0');
    while (is_name_character(*at) || (*at == '\'' && g_ascii_isdigit(*start)))
        at++;
    return *at == '"' && at[-1] == 'R' ? after_raw_string(at) : at;
}

Span next_token(TokenReader *reader)
{
    const char *at = reader->at;
    while (g_ascii_isspace(*at) || *at == '#') {
        Marker marker;
        if (*at == '#' && marker_read(at, &marker))
            *reader =
                (TokenReader){.marker = at, .line = marker.line - 1, .is_system = marker.is_system};
        reader->line += *at == '\n';
        at = *at == '#' ? strchrnul(at, '\n') : at + 1;
    }
    reader->at = after_token(at);
    return (Span){at, reader->at - at};
}

Span next_name(TokenReader *reader, const char *end)
{
    for (Span token; (token = next_token(reader)).length && token.start < end;)
        if (span_is_name(token))
            return token;
    return (Span){0};
}
