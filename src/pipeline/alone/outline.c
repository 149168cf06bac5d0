#include "pipeline/alone/outline.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

/* Classes and namespaces nested deeper than this are skipped whole. */
enum { DEPTH_LIMIT = 64 };

typedef struct {
    TokenReader tokens;
    Outline *outline;
    unsigned tokens_since_string;
    bool in_device_body;
    GHashTable *device_names; /* a later definition need not repeat __device__ */
    unsigned namespace_depth, class_depth;
    Span scope;
} Reader;

/* What has been seen of a declaration, outside its brackets. */
typedef struct {
    Declaration declaration;
    Span first, previous;
    int angles; /* that are open */
    bool in_template_heading, is_instantiation;
    bool is_namespace, is_class, is_enum;
    bool has_parameters, has_initialiser, has_colon;
    bool may_declare_more; /* than its name */
    bool is_global, is_device, is_host, is_callable_by_device, is_constant;
} Head;

/* An error-checking macro puts __LINE__ behind a string, and every edit above it moves that. */
static bool is_line_number(const Reader *reader, Span token)
{
    enum { NEARBY_TOKENS = 3, NEARBY_LINES = 8 };
    return reader->tokens_since_string <= NEARBY_TOKENS && g_ascii_isdigit(*token.start) &&
           labs(strtol(token.start, NULL, 10) - (long)reader->tokens.line) <= NEARBY_LINES;
}

static Span read_token(Reader *reader)
{
    Span token = next_token(&reader->tokens);
    if (reader->tokens.is_system || reader->in_device_body)
        return token;
    uint64_t *hash = &reader->outline->host_hash;
    if (!is_line_number(reader, token))
        *hash = hash_combine(*hash, XXH3_64bits(token.start, token.length));
    reader->tokens_since_string = *token.start == '"' ? 1 : reader->tokens_since_string + 1;
    return token;
}

/* From after an opening bracket to after its mate. */
static void skip_brackets(Reader *reader)
{
    for (int depth = 1; depth && *reader->tokens.at;) {
        char first = *read_token(reader).start;
        depth += first == '(' || first == '[' || first == '{';
        depth -= first == ')' || first == ']' || first == '}';
    }
}

static void take_name(Head *head, Span name)
{
    Declaration *declaration = &head->declaration;
    bool is_qualified = span_is(head->previous, "::") && !span_is(head->first, "using");
    declaration->qualifier = is_qualified ? declaration->name : (Span){"", 0};
    declaration->name = name;
    declaration->arguments = NULL;
}

static void take_word(Head *head, Span word)
{
    Declaration *declaration = &head->declaration;
    bool is_early = !head->has_parameters && !head->has_initialiser && !head->has_colon;
    if (span_in(word, WORDS("auto", "decltype", "operator")))
        head->is_callable_by_device = true;
    if (span_in(word, WORDS("constexpr", "consteval", "using")))
        head->is_constant = true;
    if (!is_early || head->angles)
        return;
    if (span_is(word, "namespace"))
        head->is_namespace = true;
    else if (span_is(word, "enum"))
        head->is_enum = true;
    else if (span_in(word, WORDS("struct", "class", "union")))
        head->is_class = true;
    else if (span_is(word, "void"))
        declaration->result = word;
    else if (!span_is(declaration->name, "operator") &&
             !span_in(word, WORDS("__attribute__", "alignas", "decltype", "extern", "final",
                                  "requires", "__typeof", "__typeof__")))
        take_name(head, word);
}

static void take_parentheses(Reader *reader, Head *head)
{
    const char *inside = reader->tokens.at;
    skip_brackets(reader);
    if (span_is(head->previous, "__attribute__")) {
        head->is_global |= after_prefix(inside, "(global)") != NULL;
        head->is_host |= after_prefix(inside, "(host)") != NULL;
        head->is_device |= after_prefix(inside, "(device)") || after_prefix(inside, "(constant)") ||
                           after_prefix(inside, "(managed)");
        return;
    }
    bool follows_name = head->previous.start == head->declaration.name.start ||
                        span_is(head->previous, ">") || span_is(head->declaration.name, "operator");
    if (head->angles || head->has_initialiser || head->has_colon)
        return;
    /* The name of a pointer to a function is inside the brackets. */
    char first = inside[strspn(inside, " ")];
    head->may_declare_more |= !head->has_parameters && (first == '*' || first == '&');
    if (follows_name && !head->has_parameters)
        head->declaration.parameters = inside - 1;
    head->has_parameters |= follows_name;
}

static void take_token(Reader *reader, Head *head, Span token)
{
    bool follows_template = span_is(head->previous, "template");
    bool is_operator = span_is(head->declaration.name, "operator") && !head->has_parameters;
    if (follows_template && !span_is(token, "<") && !head->declaration.name.length)
        head->is_instantiation = true;
    if (head->in_template_heading && !span_is(token, ">"))
        head->declaration.is_template = true;

    if (*token.start == '(') {
        take_parentheses(reader, head);
    } else if (*token.start == '[' || *token.start == '{') {
        skip_brackets(reader);
    } else if (span_is(token, "<") && !is_operator && !head->has_initialiser) {
        head->in_template_heading |= follows_template;
        if (head->previous.start == head->declaration.name.start && head->is_class)
            head->declaration.arguments = token.start;
        head->angles++;
    } else if (span_is(token, ">") && head->angles) {
        head->angles--;
        head->in_template_heading &= head->angles > 0;
    } else if (span_is(token, "=") && !head->angles && !is_operator) {
        head->has_initialiser = true;
    } else if (span_is(token, ":") && !head->angles) {
        head->has_colon = true;
    } else if (*token.start == ',' && !head->angles && !head->has_colon && !head->has_parameters) {
        head->may_declare_more |= !span_is(head->first, "using");
    } else if (span_is_name(token) && !span_is(token, "template")) {
        take_word(head, token);
    }
    head->previous = token;
}

static DeclarationKind kind_of(const Reader *reader, const Head *head)
{
    const Declaration *declaration = &head->declaration;
    if (head->is_instantiation)
        return DECLARATION_INSTANTIATION;
    if (head->has_initialiser && !head->has_parameters && !head->is_device && !head->is_constant)
        return DECLARATION_VARIABLE;
    if (!head->has_parameters || !declaration->body)
        return DECLARATION_OTHER;
    if (head->is_global)
        return DECLARATION_KERNEL;
    if (head->is_device)
        return DECLARATION_DEVICE_FUNCTION;
    bool was_declared_for_device =
        !declaration->is_member && g_hash_table_contains(reader->device_names, &declaration->name);
    if (head->is_callable_by_device || head->is_constant || was_declared_for_device)
        return DECLARATION_OTHER;
    return DECLARATION_HOST_FUNCTION;
}

static bool declares_only_name(const Head *head)
{
    const Declaration *declaration = &head->declaration;
    if (!declaration->name.length)
        return false;
    if (declaration->is_template || declaration->arguments)
        return true;
    bool has_free_enumerators = head->is_enum && !head->is_class;
    if (head->may_declare_more || has_free_enumerators || head->is_namespace)
        return false;
    /* Other kernels and the device's variables take up room in the module. */
    return !head->is_global && (!head->is_device || head->has_parameters);
}

static void add_declaration(Reader *reader, Head *head)
{
    Declaration *declaration = &head->declaration;
    declaration->end = reader->tokens.at;
    declaration->last_line = reader->tokens.line;
    declaration->kind = kind_of(reader, head);
    declaration->is_class = head->is_class && !head->has_parameters;
    declaration->is_enum = head->is_enum && !head->has_parameters;
    declaration->declares_only_name = declares_only_name(head);
    if (head->is_device && !declaration->body)
        spans_add(reader->device_names, declaration->name);
    g_array_append_val(reader->outline->declarations, *declaration);
}

static void read_scope(Reader *reader);

static void read_inner_scope(Reader *reader, unsigned *depth)
{
    if (reader->namespace_depth + reader->class_depth >= DEPTH_LIMIT) {
        skip_brackets(reader);
        return;
    }
    ++*depth;
    read_scope(reader);
    --*depth;
}

/* After an opening brace. Returns whether its mate ends the declaration. */
static bool take_braces(Reader *reader, Head *head, Span brace)
{
    bool is_linkage = head->previous.length && *head->previous.start == '"';
    if (head->is_namespace || is_linkage) {
        Span outer = reader->scope;
        if (head->is_namespace && !span_is(head->first, "inline"))
            reader->scope = head->declaration.name.length ? head->declaration.name : brace;
        read_inner_scope(reader, &reader->namespace_depth);
        reader->scope = outer;
        return true;
    }
    bool initialises_member = head->has_parameters && head->has_colon &&
                              (span_is_name(head->previous) || span_is(head->previous, ">"));
    /* A less-than sign looks like a bracket that never closes; a value follows its type's name. */
    bool is_argument = head->angles && span_is_name(head->previous) && !head->has_parameters;
    if (head->has_initialiser || initialises_member || is_argument) {
        take_token(reader, head, brace);
        return false;
    }
    head->declaration.body = brace.start;
    bool is_class = head->is_class && !head->is_enum && !head->has_parameters;
    /* What the host can evaluate may choose a kernel's template arguments. */
    bool is_evaluated_by_host = head->is_host && head->is_constant;
    reader->in_device_body =
        !is_class && (head->is_global || head->is_device) && !is_evaluated_by_host;
    if (is_class && !reader->tokens.is_system)
        read_inner_scope(reader, &reader->class_depth);
    else
        skip_brackets(reader);
    reader->in_device_body = false;
    head->previous = brace;
    if (!head->has_parameters && (head->is_class || head->is_enum))
        return false;
    add_declaration(reader, head);
    return true;
}

/* False at the end of the scope. */
static bool read_declaration(Reader *reader)
{
    Span token = read_token(reader);
    Head head = {.first = token,
                 .declaration = {.start = token.start,
                                 .name.start = "",
                                 .qualifier.start = "",

                                 .scope = reader->scope,
                                 .marker = reader->tokens.marker,
                                 .first_line = reader->tokens.line,
                                 .is_member = reader->class_depth > 0,
                                 .is_system = reader->tokens.is_system,
                                 .namespace_depth = reader->namespace_depth}};
    for (; token.length && *token.start != '}'; token = read_token(reader)) {
        if (*token.start == ';') {
            add_declaration(reader, &head);
            return true;
        }
        if (span_is(token, ":") && span_in(head.previous, WORDS("public", "protected", "private")))
            return true;
        if (head.declaration.body) {
            head.may_declare_more = true;
            continue;
        }
        if (*token.start != '{')
            take_token(reader, &head, token);
        else if (take_braces(reader, &head, token))
            return true;
    }
    if (token.start != head.first.start) {
        head.declaration.name.length = 0;
        add_declaration(reader, &head);
    }
    return false;
}

static void read_scope(Reader *reader)
{
    while (read_declaration(reader))
        continue;
}

Outline *outline_new(GBytes *text)
{
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){.text = g_bytes_ref(text),
                         .declarations = g_array_new(FALSE, FALSE, sizeof(Declaration))};
    g_autoptr(GHashTable) device_names = spans_new();
    Reader reader = {.tokens.at = bytes_text(text),
                     .outline = outline,
                     .scope.start = "",
                     .device_names = device_names};
    /* A stray closing brace ends a scope too early. */
    while (*reader.tokens.at)
        read_scope(&reader);
    return outline;
}

void outline_free(Outline *outline)
{
    if (!outline)
        return;
    g_bytes_unref(outline->text);
    g_array_unref(outline->declarations);
    g_free(outline);
}

GPtrArray *outline_find_kernels(const Outline *outline, const char *identifier)
{
    GPtrArray *found = g_ptr_array_new();
    for (unsigned i = 0; i < outline->declarations->len; i++) {
        const Declaration *declaration = outline_at(outline, i);
        if (declaration->kind == DECLARATION_KERNEL && span_is(declaration->name, identifier))
            g_ptr_array_add(found, (void *)declaration);
    }
    return found;
}

char *declaration_file(const Declaration *declaration)
{
    Marker marker;
    if (!declaration->marker || !marker_read(declaration->marker, &marker))
        return NULL;
    return marker_file(&marker);
}
