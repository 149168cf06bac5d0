#include "pipeline/alone/needed.h"

#include "base/words.h"
#include "listing/names/names.h"

#include <string.h>

/* What the language itself looks up, for range loops, structured bindings and the like. */
#define IMPLIED_NAMES                                                                              \
    "begin end get tuple_size tuple_element initializer_list type_info align_val_t "               \
    "strong_ordering weak_ordering partial_ordering"

typedef struct {
    const Outline *outline;
    Need *needs;
    GHashTable *mentioned, *classes; /* sets of names */
    GHashTable *waiting;             /* by a name: the GSList of declarations that wait for it */
    bool keeps_host_code;
    GSList *candidates; /* declarations that have yet to be looked at */
} Search;

static bool is_mentioned(const Search *search, Span name)
{
    return g_hash_table_contains(search->mentioned, &name);
}

static void mention(Search *search, Span name)
{
    if (is_mentioned(search, name))
        return;
    spans_add(search->mentioned, name);
    GSList *woken = g_hash_table_lookup(search->waiting, &name);
    search->candidates = g_slist_concat(woken, search->candidates);
    g_hash_table_remove(search->waiting, &name);
}

static void mention_all(Search *search, const char *start, const char *end)
{
    TokenReader reader = {.at = start};
    Span previous = {0};
    for (Span token; (token = next_token(&reader)).length && token.start < end; previous = token)
        if (span_is_name(token) && !span_is(previous, "."))
            mention(search, token);
}

/* What has been seen of one parameter or template argument. */
typedef struct {
    Span class_name; /* the first, outside all brackets */
    bool is_template_id, is_uncertain;
} Item;

/* An overload for pair<A, B> cannot be chosen while nothing makes a pair, nor can an operator or
 * a specialisation for any class. Returns such a class in the list that opens at `list`. */
static Span missing_class(const Search *search, const char *list, bool needs_template_id)
{
    TokenReader reader = {.at = list + 1};
    Item item = {0};
    Span previous = {0};
    for (int depth = 0; depth >= 0 && *reader.at;) {
        Span token = next_token(&reader);
        bool follows_class = item.class_name.length && previous.start == item.class_name.start;
        item.is_template_id |= follows_class && span_is(token, "<");
        if (depth == 0 && item.class_name.length)
            item.is_uncertain |= span_in(token, WORDS("::", "=", "(", "."));
        else if (depth == 0 && g_hash_table_contains(search->classes, &token))
            item.class_name = token;
        depth += span_in(token, WORDS("<", "(", "{")) - span_in(token, WORDS(">", ")", "}"));
        previous = token;
        if (depth > 0 || (depth == 0 && !span_is(token, ",")))
            continue;
        bool counts = !item.is_uncertain && (item.is_template_id || !needs_template_id);
        if (counts && item.class_name.length && !is_mentioned(search, item.class_name))
            return item.class_name;
        item = (Item){0};
    }
    return (Span){0};
}

/* A name that must be mentioned before the declaration is needed; empty if there is none. */
static Span missing_name(const Search *search, const Declaration *declaration)
{
    if (!declaration->declares_only_name)
        return (Span){0};
    if (!is_mentioned(search, declaration->qualifier))
        return declaration->qualifier;
    bool is_operator = span_is(declaration->name, "operator");
    if (!is_operator && !is_mentioned(search, declaration->name))
        return declaration->name;
    if (declaration->parameters)
        return missing_class(search, declaration->parameters, !is_operator);
    if (declaration->arguments)
        return missing_class(search, declaration->arguments, false);
    return (Span){0};
}

static Need *need_of(const Search *search, const Declaration *declaration)
{
    return &search->needs[declaration - outline_at(search->outline, 0)];
}

static void take(Search *search, const Declaration *declaration)
{
    bool loses_body = declaration->kind == DECLARATION_HOST_FUNCTION && !search->keeps_host_code;
    *need_of(search, declaration) = NEED_ALL;
    mention(search, declaration->scope);
    mention_all(search, declaration->start, loses_body ? declaration->body : declaration->end);
}

static void look_at_candidates(Search *search)
{
    while (search->candidates) {
        const Declaration *declaration = search->candidates->data;
        search->candidates = g_slist_delete_link(search->candidates, search->candidates);
        if (*need_of(search, declaration) == NEED_ALL)
            continue;
        Span missing = missing_name(search, declaration);
        if (!missing.length) {
            take(search, declaration);
            continue;
        }
        if (declaration->parameters && !declaration->qualifier.length &&
            !span_is(declaration->name, "operator") && is_mentioned(search, declaration->name))
            *need_of(search, declaration) = NEED_NAME;
        GSList *others = g_hash_table_lookup(search->waiting, &missing);
        g_hash_table_insert(search->waiting, span_copy(missing),
                            g_slist_prepend(others, (void *)declaration));
    }
}

static bool is_never_needed(const Declaration *declaration)
{
    /* The standard library's literals make strings and times for the host. */
    bool is_library_literal =
        declaration->is_system && after_prefix(declaration->name.start, "operator\"");
    return is_library_literal || span_is(declaration->name, "static_assert") ||
           declaration->kind == DECLARATION_INSTANTIATION;
}

static void consider(Search *search, unsigned first, unsigned last)
{
    for (unsigned i = first; i <= last; i++) {
        const Declaration *declaration = outline_at(search->outline, i);
        if (declaration->is_member || is_never_needed(declaration))
            continue;
        if (declaration->is_class)
            spans_add(search->classes, declaration->name);
        search->candidates = g_slist_prepend(search->candidates, (void *)declaration);
    }
    look_at_candidates(search);
}

/* Below the kernel, that takes the user's declaration of a name that was mentioned above, in a
 * namespace that was too: a template argument, a callee, an overload or a specialisation. */
static bool extends_text(const Search *search, const Declaration *later)
{
    bool is_for_device =
        later->kind == DECLARATION_OTHER || later->kind == DECLARATION_DEVICE_FUNCTION;
    if (later->is_member || later->is_system || !is_for_device || !later->name.length)
        return false;
    return is_mentioned(search, later->scope) && is_mentioned(search, later->name) &&
           !missing_name(search, later).length;
}

static void free_list(void *name G_GNUC_UNUSED, void *list, void *unused G_GNUC_UNUSED)
{
    g_slist_free(list);
}

static Search search_begin(const Outline *outline)
{
    Search search = {.outline = outline,
                     .needs = g_new0(Need, outline->declarations->len + 1),
                     .mentioned = spans_new(),
                     .classes = spans_new(),
                     .waiting = spans_new()};
    static const char implied[] = IMPLIED_NAMES;
    mention(&search, (Span){"", 0});
    mention_all(&search, implied, implied + strlen(implied));
    return search;
}

static Needed search_end(Search *search, unsigned last)
{
    g_hash_table_foreach(search->waiting, free_list, NULL);
    g_hash_table_unref(search->waiting);
    g_hash_table_unref(search->classes);
    g_hash_table_unref(search->mentioned);
    return (Needed){.needs = search->needs, .last = last};
}

Needed needed_find(const Outline *outline, unsigned kernel, const char *symbol)
{
    Search search = search_begin(outline);
    g_autofree char *name = name_full(symbol);
    mention_all(&search, name, name + strlen(name));
    if (strstr(name, "(anonymous namespace)"))
        mention(&search, (Span){"{", 1});
    take(&search, outline_at(outline, kernel));
    consider(&search, 0, kernel);
    unsigned last = kernel;
    for (unsigned i = kernel + 1; i < outline->declarations->len; i++) {
        if (!extends_text(&search, outline_at(outline, i)))
            continue;
        consider(&search, last + 1, i);
        last = i;
    }
    return search_end(&search, last);
}

Needed needed_by_user(const Outline *outline)
{
    Search search = search_begin(outline);
    search.keeps_host_code = true;
    FOR_EACH_VALUE(const Declaration, declaration, outline->declarations)
        if (!declaration->is_system && !declaration->is_member)
            take(&search, declaration);
    unsigned last = outline->declarations->len - 1;
    consider(&search, 0, last);
    return search_end(&search, last);
}

void needed_clear(Needed *needed)
{
    g_free(needed->needs);
}
