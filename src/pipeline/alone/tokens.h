/* Splits preprocessed C++ into tokens, and keeps track of the file and the line. */
#pragma once

#include "base/idioms.h"
#include "pipeline/preprocess/marker.h"

/* A piece of the text. */
typedef struct {
    const char *start;
    size_t length;
} Span;

bool span_is(Span span, const char *text);
bool span_in(Span span, const char *const *words);
bool span_is_name(Span span);
Span *span_copy(Span span);
/* A table whose keys are Spans, which it frees. */
GHashTable *spans_new(void);
void spans_add(GHashTable *spans, Span span);

typedef struct {
    const char *at;
    const char *marker; /* the last line marker passed */
    unsigned line;
    bool is_system;
} TokenReader;

/* Skips directives. Empty at the end of the text. */
Span next_token(TokenReader *reader);
/* The next identifier that begins before `end`; empty if there is none. */
Span next_name(TokenReader *reader, const char *end);
