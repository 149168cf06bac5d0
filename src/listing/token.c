#include "listing/token.h"

#include <glib.h>
#include <string.h>

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '$')
        length++;
    return length;
}

static size_t number_length(const char *text)
{
    size_t length = name_length(text);
    if (g_ascii_isalpha(text[1]) && text[1] != 'e')
        return length;
    if (text[length] == '.' && g_ascii_isdigit(text[length + 1]))
        length += 1 + name_length(text + length + 1);
    if (text[length - 1] == 'e' && (text[length] == '-' || text[length] == '+'))
        length += 1 + name_length(text + length + 1);
    return length;
}

static size_t modifier_length(const char *text)
{
    size_t length = 1 + name_length(text + 1);
    while (text[length] == ':' && text[length + 1] == ':')
        length += 2 + name_length(text + length + 2);
    return length;
}

/* Whether the rest of a name is a number, or the one letter that stands for none. */
static bool is_numbered(const char *rest, const char *end, char none)
{
    if (rest + 1 == end && *rest == none)
        return true;
    return rest < end && rest + strspn(rest, G_CSET_DIGITS) == end;
}

static TokenKind operand_kind(const char *name, size_t length)
{
    const char *end = name + length, *bank = name + (*name == 'U');
    if (*bank == 'R' && is_numbered(bank + 1, end, 'Z'))
        return TOKEN_REGISTER;
    if (*bank == 'P' && is_numbered(bank + 1, end, 'T'))
        return TOKEN_PREDICATE;
    if ((*name == 'B' && is_numbered(name + 1, end, 0)) ||
        (name[0] == 'S' && name[1] == 'R' && (name[2] == '_' || name[2] == 'Z')))
        return TOKEN_REGISTER;
    return name[0] == '$' && name[1] == 'L' ? TOKEN_LABEL : TOKEN_NAME;
}

static Token scan_name(Scanner *scanner)
{
    const char *at = scanner->at;
    size_t length = (*at == '%') + name_length(at + (*at == '%'));
    TokenKind kind;
    if (scanner->in_guard)
        kind = TOKEN_PREDICATE;
    else if (*at == '%')
        kind = at[1] == 'p' && g_ascii_isdigit(at[2]) ? TOKEN_PREDICATE : TOKEN_REGISTER;
    else if (scanner->in_operands)
        kind = operand_kind(at, length);
    else
        kind = at[length] == ':' ? TOKEN_LABEL : TOKEN_OPCODE;
    scanner->in_guard = false;
    scanner->in_operands |= kind == TOKEN_OPCODE;
    return (Token){kind, at, length};
}

static Token scan(Scanner *scanner)
{
    const char *at = scanner->at;
    if (g_ascii_isdigit(*at))
        return (Token){TOKEN_NUMBER, at, number_length(at)};
    if (g_ascii_isalpha(*at) || *at == '_' || *at == '$' || *at == '%')
        return scan_name(scanner);
    if (*at == '.' && name_length(at + 1)) {
        TokenKind kind = scanner->in_operands ? TOKEN_MODIFIER : TOKEN_DIRECTIVE;
        if (at[1] == 'L' && at[2] == '_')
            kind = TOKEN_LABEL;
        scanner->in_operands = true;
        return (Token){kind, at, modifier_length(at)};
    }
    if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        return (Token){TOKEN_COMMENT, at, close ? (size_t)(close + 2 - at) : strlen(at)};
    }
    if (*at == ';')
        scanner->in_operands = false;
    scanner->in_guard |= *at == '@' && !scanner->in_operands;
    size_t length = 1;
    while ((at[length] & 0xC0) == 0x80)
        length++;
    return (Token){scanner->in_guard && *at != ' ' ? TOKEN_PREDICATE : TOKEN_PLAIN, at, length};
}

bool scan_token(Scanner *scanner, Token *token)
{
    if (!*scanner->at)
        return false;
    *token = scan(scanner);
    scanner->at += token->length;
    return true;
}

bool token_is(Token token, const char *text)
{
    return strncmp(token.start, text, token.length) == 0 && !text[token.length];
}

Token scan_opcode(const char *text)
{
    Scanner scanner = {.at = text};
    for (Token token; scan_token(&scanner, &token);)
        if (token.kind == TOKEN_OPCODE)
            return token;
    return (Token){TOKEN_OPCODE, text, 0};
}

bool token_in(Token token, const char *names)
{
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (length == token.length && memcmp(names, token.start, length) == 0)
            return true;
    }
    return false;
}

bool opcode_in(const char *text, const char *names)
{
    return token_in(scan_opcode(text), names);
}

Scanner scan_after(Token opcode)
{
    return (Scanner){.at = opcode.start + opcode.length, .in_operands = true};
}

static bool scan_for_modifier(Scanner scanner, const char *names)
{
    for (Token token; *scanner.at == '.' && scan_token(&scanner, &token);)
        if (token_in(token, names))
            return true;
    return false;
}

bool has_modifier(const char *text, const char *names)
{
    return scan_for_modifier(scan_after(scan_opcode(text)), names);
}

unsigned access_bytes(const char *text)
{
    static const char *const by_power[] = {".U8 .S8",
                                           ".U16 .S16",
                                           ".32",
                                           ".64 .U64 .S64 .F64 .F32x2 .F16x4 .BF16x4 .2",
                                           ".128 .F32x4 .F16x8 .BF16x8 .4",
                                           ".256"};
    Scanner modifiers = scan_after(scan_opcode(text));
    for (unsigned i = 0; i < G_N_ELEMENTS(by_power); i++)
        if (scan_for_modifier(modifiers, by_power[i]))
            return 1U << i;
    return REGISTER_BYTES;
}

bool text_follows(const char *text, const char *position, const char *word)
{
    size_t length = strlen(word);
    return (size_t)(position - text) >= length && memcmp(position - length, word, length) == 0;
}
