#include "listing/ptx.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/loc.h"

#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r"

typedef struct {
    Ptx *ptx;
    Locations *locations;
    uint32_t number; /* of the line being read */
    bool in_comment;
    GString *code; /* that line without comments */

    uint32_t statement; /* where the unfinished one began, or 0 */
    PtxKind statement_kind;
    GString *heading; /* an unfinished statement outside functions */
    bool in_section;

    PtxFunction *function; /* whose body is being read */
    unsigned depth;
    uint32_t prologue; /* the opening brace, until the first .loc */
    FrameId frame;
} Parser;

static PtxLine *line_at(Parser *parser, uint32_t number)
{
    return &g_array_index(parser->ptx->lines, PtxLine, number);
}

static void mark(Parser *parser, PtxKind kind)
{
    PtxLine *line = line_at(parser, parser->number);
    line->kind = MAX(line->kind, kind);
    if (kind == PTX_INSTRUCTION)
        line->frame = parser->frame;
}

static const char *strip_comments(Parser *parser, const char *text)
{
    if (!parser->in_comment && !strchr(text, '/'))
        return text;
    g_string_truncate(parser->code, 0);
    bool in_string = false;
    for (const char *at = text; *at; at++) {
        if (parser->in_comment) {
            parser->in_comment = !after_prefix(at, "*/");
            at += !parser->in_comment;
        } else if (!in_string && after_prefix(at, "//")) {
            break;
        } else if (!in_string && after_prefix(at, "/*")) {
            parser->in_comment = true;
            at++;
        } else {
            in_string ^= *at == '"';
            g_string_append_c(parser->code, *at);
        }
    }
    return parser->code->str;
}

static bool is_directive(const char *code, const char *name)
{
    const char *rest = after_prefix(code, name);
    return rest && (!*rest || g_ascii_isspace(*rest));
}

/* The name is the first one outside parentheses, which skips attributes and return values. */
static PtxFunction *parse_heading(const char *heading)
{
    Scanner scanner = {.at = heading};
    bool is_entry = false, is_function = false;
    int depth = 0;
    for (Token token; scan_token(&scanner, &token);) {
        depth += token_is(token, "(") - token_is(token, ")");
        is_entry |= token_is(token, ".entry");
        is_function |= is_entry || token_is(token, ".func");
        bool is_name = g_ascii_isalpha(*token.start) || strchr("_$", *token.start);
        if (is_function && depth == 0 && is_name) {
            PtxFunction *function = g_new0(PtxFunction, 1);
            function->symbol = g_strndup(token.start, token.length);
            function->is_entry = is_entry;
            return function;
        }
    }
    return NULL;
}

static void begin_body(Parser *parser, PtxFunction *function)
{
    function->first = parser->statement;
    function->last = parser->number;
    for (uint32_t number = function->first; number <= parser->number; number++)
        if (line_at(parser, number)->kind != PTX_BLANK)
            line_at(parser, number)->kind = PTX_HEADING;
    g_ptr_array_add(parser->ptx->functions, function);
    g_hash_table_insert(parser->ptx->by_symbol, function->symbol, function);
    parser->function = function;
    parser->depth = 1;
    parser->prologue = parser->number;
    parser->frame = NO_FRAME;
    parser->statement = 0;
}

/* Both readers take one piece of a line and return the rest. */
static const char *read_module(Parser *parser, const char *code)
{
    if (parser->in_section || is_directive(code, ".section")) {
        mark(parser, PTX_DEBUG);
        parser->in_section = !strchr(code, '}');
        return "";
    }
    bool is_place = is_directive(code, ".file") || is_directive(code, ".loc");
    if (is_place || is_directive(code, ".version") || is_directive(code, ".target") ||
        is_directive(code, ".address_size")) {
        mark(parser, is_place ? PTX_LOC : PTX_DIRECTIVE);
        return "";
    }
    if (!parser->statement) {
        parser->statement = parser->number;
        g_string_truncate(parser->heading, 0);
    }
    size_t length = strcspn(code, ";{");
    g_string_append_c(g_string_append_len(parser->heading, code, (gssize)length), ' ');
    PtxFunction *function = code[length] == '{' ? parse_heading(parser->heading->str) : NULL;
    if (function)
        begin_body(parser, function);
    else if (code[length] && !strstr(parser->heading->str, ".pragma"))
        parser->statement = 0;
    return code + length + (code[length] != '\0');
}

static const char *after_label(const char *code)
{
    const char *end = code + strspn(code, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$%");
    const char *colon = end + strspn(end, SPACE);
    return end > code && *colon == ':' ? colon + 1 : NULL;
}

static const char *read_body(Parser *parser, const char *code)
{
    parser->function->last = parser->number;
    if (!parser->statement) {
        const char *rest = after_label(code);
        if (rest) {
            /* Labels that only debug sections refer to. */
            bool is_debug = after_prefix(code, "$L__tmp") || after_prefix(code, "$L__func_");
            mark(parser, is_debug ? PTX_DEBUG : PTX_LABEL);
            return rest;
        }
        if (*code == '{' || *code == '}') {
            parser->depth += *code == '{' ? 1 : -1;
            if (parser->depth == 0) {
                mark(parser, PTX_HEADING);
                parser->function = NULL;
            }
            return code + 1;
        }
        if (is_directive(code, ".loc")) {
            mark(parser, PTX_LOC);
            parser->frame = locations_read_loc(parser->locations, code);
            if (parser->prologue)
                line_at(parser, parser->prologue)->frame = parser->frame;
            parser->prologue = 0;
            return "";
        }
        parser->statement = parser->number;
        parser->statement_kind = *code == '.' || *code == ';' ? PTX_DIRECTIVE : PTX_INSTRUCTION;
    }
    mark(parser, parser->statement_kind);
    PtxLine *line = line_at(parser, parser->number);
    line->statement = MIN(line->statement, line_at(parser, parser->statement)->statement);
    const char *end = strchr(code, ';');
    if (end)
        parser->statement = 0;
    return end ? end + 1 : "";
}

static void read_line(Parser *parser)
{
    const char *text = line_at(parser, parser->number)->text;
    if (text[strspn(text, SPACE)])
        mark(parser, PTX_DIRECTIVE);
    const char *code = strip_comments(parser, text);
    while (*(code += strspn(code, SPACE)))
        code = parser->function ? read_body(parser, code) : read_module(parser, code);
}

static void ptx_function_free(void *function)
{
    g_free(((PtxFunction *)function)->symbol);
    g_free(function);
}

/* Only LF ends a line here: ptxas does not count the CRs of inline assembly. */
static void split_lines(Ptx *ptx, Locations *locations)
{
    PtxLine line = {.text = ""};
    g_array_append_val(ptx->lines, line);
    for (char *at = ptx->storage; *at;) {
        char *end = strchrnul(at, '\n');
        line = (PtxLine){.text = at, .statement = ptx->lines->len};
        g_array_append_val(ptx->lines, line);
        at = end + (*end != '\0');
        *end = '\0';
        g_strchomp((char *)line.text);
        const char *code = line.text + strspn(line.text, SPACE);
        if (is_directive(code, ".file"))
            locations_read_file(locations, code);
    }
}

Ptx *ptx_new(GBytes *text, Sources *sources)
{
    Ptx *ptx = g_new(Ptx, 1);
    *ptx = (Ptx){.original = text ? g_bytes_ref(text) : NULL,
                 .storage = g_strdup(bytes_text(text)),
                 .lines = g_array_new(FALSE, FALSE, sizeof(PtxLine)),
                 .functions = g_ptr_array_new_with_free_func(ptx_function_free),
                 .by_symbol = g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(Locations) locations = locations_new(sources);
    g_autoptr(GString) code = g_string_new("");
    g_autoptr(GString) heading = g_string_new("");
    ptx->has_places = ptx_has_places(text);
    split_lines(ptx, locations);

    Parser parser = {.ptx = ptx, .locations = locations, .code = code, .heading = heading};
    for (parser.number = 1; parser.number < ptx->lines->len; parser.number++)
        read_line(&parser);
    return ptx;
}

void ptx_free(Ptx *ptx)
{
    g_bytes_unref(ptx->original);
    g_free(ptx->storage);
    g_array_unref(ptx->lines);
    g_hash_table_unref(ptx->by_symbol);
    g_ptr_array_unref(ptx->functions);
    g_free(ptx);
}

const PtxFunction *ptx_function(const Ptx *ptx, const char *symbol)
{
    return g_hash_table_lookup(ptx->by_symbol, symbol);
}

static int compare_line_to_function(const void *key, const void *element)
{
    uint32_t line = *(const uint32_t *)key;
    const PtxFunction *function = *(PtxFunction *const *)element;
    return (line > function->last) - (line < function->first);
}

const PtxFunction *ptx_function_at(const Ptx *ptx, uint32_t line)
{
    if (!ptx->functions->len)
        return NULL;
    PtxFunction **found = bsearch(&line, ptx->functions->pdata, ptx->functions->len, sizeof(void *),
                                  compare_line_to_function);
    return found ? *found : NULL;
}

FrameId ptx_first_frame(const Ptx *ptx, const PtxFunction *function)
{
    for (uint32_t number = function->first; number <= function->last; number++)
        if (ptx_line(ptx, number)->frame)
            return ptx_line(ptx, number)->frame;
    return NO_FRAME;
}

Scanner ptx_scanner(const Ptx *ptx, uint32_t number)
{
    const PtxLine *line = ptx_line(ptx, number);
    return (Scanner){.at = line->kind == PTX_INSTRUCTION ? line->text : "",
                     .in_operands = line->statement != number};
}

bool ptx_line_mentions(const Ptx *ptx, uint32_t number, const char *name)
{
    Scanner scanner = ptx_scanner(ptx, number);
    for (Token token; strstr(scanner.at, name) && scan_token(&scanner, &token);)
        if (token_is(token, name))
            return true;
    return false;
}

void ptx_collect_names(const Ptx *ptx, const PtxFunction *function, GHashTable *names)
{
    for (uint32_t number = function->first; number <= function->last; number++) {
        Scanner scanner = ptx_scanner(ptx, number);
        for (Token token; scan_token(&scanner, &token);)
            if (g_ascii_isalpha(*token.start) ? token.kind != TOKEN_OPCODE
                                              : token.kind == TOKEN_NAME)
                g_hash_table_add(names, g_strndup(token.start, token.length));
    }
}

bool ptx_has_entry(GBytes *text)
{
    return strstr(bytes_text(text), ".entry ") != NULL;
}

bool ptx_has_places(GBytes *text)
{
    return strstr(bytes_text(text), ".file\t") || strstr(bytes_text(text), ".file ");
}

GPtrArray *ptx_entry_symbols(GBytes *text)
{
    GPtrArray *symbols = words_new();
    for (const char *at = bytes_text(text); (at = strstr(at, ".entry "));) {
        at += strlen(".entry ");
        g_ptr_array_add(symbols, g_strndup(at, strcspn(at, "( \n")));
    }
    return symbols;
}
