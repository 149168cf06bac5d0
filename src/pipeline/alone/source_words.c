#include "pipeline/alone/source_words.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/names/labels.h"
#include "listing/names/names.h"
#include "listing/ptx.h"

#include <string.h>

/* "\tBM\tBN" for `template <int BM, int BN = 8>`. A parameter with no name has an empty field. */
static char *parameter_names(const Declaration *kernel)
{
    TokenReader reader = {.at = kernel->start};
    while (reader.at < kernel->body && !span_is(next_token(&reader), "<"))
        continue;
    GString *names = g_string_new("");
    Span name = {"", 0};
    Span previous = {0};
    bool is_in_default = false;
    for (int depth = 0; depth >= 0 && reader.at < kernel->body;) {
        Span token = next_token(&reader);
        depth += span_in(token, WORDS("<", "(", "{")) - span_in(token, WORDS(">", ")", "}"));
        if (depth < 0 || (depth == 0 && span_is(token, ","))) {
            g_string_append_printf(names, "\t%.*s", (int)name.length, name.start);
            name.length = previous.length = 0;
            is_in_default = false;
            continue;
        }
        is_in_default |= depth == 0 && span_is(token, "=");
        /* The first word is the type, or its beginning. */
        bool may_be_name = span_is_name(token) && previous.length && !span_is(previous, "::") &&
                           !span_in(token, WORDS("int", "long", "char", "bool", "class"));
        if (depth == 0 && !is_in_default)
            name = may_be_name ? token : (Span){"", 0};
        previous = token;
    }
    return g_string_free(names, FALSE);
}

static void add_template(GString *words, const Outline *outline, const char *identifier)
{
    g_autoptr(GPtrArray) definitions = outline_find_kernels(outline, identifier);
    g_autoptr(GPtrArray) lists = words_new();
    FOR_EACH(const Declaration, definition, definitions) {
        g_autofree char *names = definition->is_template ? parameter_names(definition) : NULL;
        if (names)
            words_add_once(lists, names);
    }
    if (lists->len == 1)
        g_string_append_printf(words, WORDS_OF_TEMPLATE "\t%s%s\n", identifier,
                               (char *)lists->pdata[0]);
}

static bool read_literal(Span token, gint64 *value)
{
    char *end;
    *value = g_ascii_strtoll(token.start, &end, 0);
    return g_ascii_isdigit(*token.start) && end + strspn(end, "uUlL") == token.start + token.length;
}

/* Of "4", "-1" or "1 << 3". Leaves the reader before the comma or brace that ends it. */
static bool read_value(TokenReader *reader, gint64 *value)
{
    enum { MOST_TOKENS = 3, LARGEST_SHIFT = 30 };
    Span tokens[MOST_TOKENS];
    unsigned count = 0;
    for (int depth = 0; *reader->at; count++) {
        TokenReader before = *reader;
        Span token = next_token(reader);
        if (depth == 0 && span_in(token, WORDS(",", "}"))) {
            *reader = before;
            break;
        }
        depth += span_in(token, WORDS("(", "{", "<")) - span_in(token, WORDS(")", "}", ">"));
        if (count < MOST_TOKENS)
            tokens[count] = token;
    }
    if (count == 2 && span_is(tokens[0], "-") && read_literal(tokens[1], value)) {
        *value = -*value;
        return true;
    }
    gint64 shift;
    if (count == 3 && span_is(tokens[0], "1") && span_is(tokens[1], "<<") &&
        read_literal(tokens[2], &shift) && shift <= LARGEST_SHIFT) {
        *value = (gint64)1 << shift;
        return true;
    }
    return count == 1 && read_literal(tokens[0], value);
}

/* The first that is known to have that value; or empty. */
static Span find_enumerator(const Declaration *type, gint64 wanted)
{
    TokenReader reader = {.at = type->body + 1};
    bool is_known = true;
    for (gint64 value = 0; reader.at < type->end; value++) {
        Span name = next_token(&reader);
        Span next = next_token(&reader);
        if (span_is(next, "=")) {
            is_known = read_value(&reader, &value);
            next = next_token(&reader);
        }
        if (span_is_name(name) && is_known && value == wanted)
            return name;
        if (!span_is(next, ",") || value == G_MAXINT64)
            break;
    }
    return (Span){0};
}

/* The class that a member is in, or else its namespace. */
static Span owner_of(const Outline *outline, unsigned index)
{
    const Declaration *member = outline_at(outline, index);
    for (unsigned i = index + 1; member->is_member && i < outline->declarations->len; i++)
        if (outline_at(outline, i)->start < member->start)
            return outline_at(outline, i)->name;
    return span_is(member->scope, "{") ? (Span){"", 0} : member->scope;
}

/* `typedef enum { ... } name;` has its name at the end. */
static bool declares_enum(const Declaration *declaration, const char *name)
{
    if (!declaration->is_enum || !declaration->body)
        return false;
    if (!span_is(declaration->name, "typedef"))
        return span_is(declaration->name, name);
    TokenReader reader = {
        .at = memrchr(declaration->body, '}', declaration->end - declaration->body)};
    return reader.at && span_is(next_name(&reader, declaration->end), name);
}

/* `cast` is like "(ns::Layout)1". */
static void add_enumerator(GString *words, const Outline *outline, const char *cast)
{
    g_autofree char *type = g_strndup(cast + 1, strcspn(cast + 1, ")"));
    g_auto(GStrv) path = g_strsplit(type, "::", -1);
    unsigned depth = g_strv_length(path);
    const char *owner = depth > 1 ? path[depth - 2] : "";
    gint64 value = g_ascii_strtoll(strchr(cast, ')') + 1, NULL, 10);
    g_autoptr(GPtrArray) names = words_new();
    FOR_EACH_VALUE(const Declaration, declaration, outline->declarations) {
        if (!declares_enum(declaration, path[depth - 1]))
            continue;
        Span its_owner = owner_of(outline, declaration_index);
        if (*owner ? !span_is(its_owner, owner) : its_owner.length)
            continue;
        Span found = find_enumerator(declaration, value);
        g_autofree char *name = g_strndup(found.length ? found.start : "", found.length);
        words_add_once(names, name);
    }
    if (names->len == 1 && *(char *)names->pdata[0])
        g_string_append_printf(words, WORDS_OF_ENUMERATOR "\t%s\t%s\n", cast,
                               (char *)names->pdata[0]);
}

GBytes *source_words_find(const Outline *outline, const GPtrArray *symbols)
{
    GString *words = g_string_new("");
    g_autoptr(GHashTable) seen = string_table_new(NULL);
    g_autoptr(GRegex) casts = g_regex_new("\\(\\w+(::\\w+)*\\)-?[0-9]+", G_REGEX_RAW, 0, NULL);
    FOR_EACH(const char, symbol, symbols) {
        g_autofree char *qualified = name_qualified(symbol);
        g_autofree char *name = replace_all(qualified, "(anonymous namespace)::", "");
        g_autofree char *identifier = name_identifier(symbol);
        if (strchr(name, '<') && g_hash_table_add(seen, g_strdup(identifier)))
            add_template(words, outline, identifier);
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(casts, name, 0, &match);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *cast = g_match_info_fetch(match, 0);
            if (g_hash_table_add(seen, g_strdup(cast)))
                add_enumerator(words, outline, cast);
        }
    }
    return g_string_free_to_bytes(words);
}

GBytes *source_words_of_ptx(GBytes *text, GBytes *ptx)
{
    g_autoptr(GPtrArray) symbols = ptx_entry_symbols(ptx);
    FOR_EACH(const char, symbol, symbols) {
        g_autofree char *name = name_qualified(symbol);
        if (!strchr(name, '<'))
            continue;
        g_autoptr(Outline) outline = outline_new(text);
        return source_words_find(outline, symbols);
    }
    return NULL;
}
