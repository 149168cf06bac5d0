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

enum { REGISTER_BYTES = 4 };

/* `names` are separated by spaces. Those of modifiers have their dots. */
bool token_in(Token token, const char *names);
bool opcode_in(const char *text, const char *names);
bool has_modifier(const char *text, const char *names);
/* For the modifiers and operands. */
Scanner scan_after(Token opcode);
/* What each thread moves or works on, going by the modifiers. */
unsigned access_bytes(const char *text);
/* Whether `word` stands just before a position in the text. */
bool text_follows(const char *text, const char *position, const char *word);
