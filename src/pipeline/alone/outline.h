/* The declarations in preprocessed C++, found by matching brackets and without parsing. Whatever
 * is not plainly one of the other kinds is DECLARATION_OTHER. */
#pragma once

#include "pipeline/alone/tokens.h"

#include <stdint.h>

typedef enum {
    DECLARATION_OTHER,
    DECLARATION_HOST_FUNCTION, /* a definition that device code cannot call */
    DECLARATION_DEVICE_FUNCTION,
    DECLARATION_KERNEL,
    DECLARATION_INSTANTIATION, /* template void f<1>(); */
    DECLARATION_VARIABLE,      /* of the host, with an initialiser */
} DeclarationKind;

typedef struct {
    DeclarationKind kind;
    const char *start, *end;
    const char *body; /* the opening brace of a function or a class, or NULL */
    Span name;        /* without scope and template arguments; may be empty */
    Span qualifier;   /* the class before the name's ::, or empty */
    /* The opening brackets of a function's parameters and a specialisation's arguments, or NULL. */
    const char *parameters, *arguments;
    Span scope;  /* its namespace: "{" if that has no name, empty if it is the global one */
    Span result; /* the word "void", where a function returns that */
    bool is_class, is_enum;
    bool declares_only_name; /* so that nothing can use it without mentioning that */
    bool is_template;        /* and no explicit specialisation */
    bool is_member;          /* in a class, which comes after its members */
    bool is_system;          /* in a system header; the members of such a class are not listed */
    unsigned namespace_depth;
    const char *marker; /* the line marker that it follows */
    unsigned first_line, last_line;
} Declaration;

typedef struct {
    GBytes *text;
    GArray *declarations; /* Declaration, in the order in which they end */
    /* Of all the user's text but the bodies of device functions. While it stays the same, so do the
     * template arguments that kernels are launched with. */
    uint64_t host_hash;
} Outline;

Outline *outline_new(GBytes *text);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

static inline const Declaration *outline_at(const Outline *outline, unsigned index)
{
    return &g_array_index(outline->declarations, Declaration, index);
}

/* The definitions of kernels with that name: several if it is overloaded or specialised. */
GPtrArray *outline_find_kernels(const Outline *outline, const char *identifier);
/* As the preprocessor spelt it, or NULL. */
char *declaration_file(const Declaration *declaration);
