/* Splits a line of PTX or SASS into tokens. Every byte belongs to exactly one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    TOKEN_PLAIN, /* space and punctuation */
    TOKEN_OPCODE,
    TOKEN_MODIFIER, /* with its dot */
    TOKEN_DIRECTIVE,
    TOKEN_REGISTER,
    TOKEN_PREDICATE,
    TOKEN_NUMBER,
    TOKEN_LABEL,
    TOKEN_NAME,
    TOKEN_COMMENT,
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    size_t length;
} Token;

typedef struct {
    const char *at;
    bool in_operands; /* start with true for a line that continues a statement */
    bool in_guard;
} Scanner;

/* False at the end of the line. */
bool scan_token(Scanner *scanner, Token *token);
bool token_is(Token token, const char *text);
/* The opcode of an instruction, without predicate and modifiers. Empty if there is none. */
Token scan_opcode(const char *text);
