#include "ui/term/syntax.h"

#include "base/words.h"
#include "listing/token.h"
#include "toolchain/filetype.h"

#include <string.h>

enum { COMMENT_REACH = 200 };

uint8_t *syntax_of_assembly(const char *line, bool continues_statement)
{
    static const Style styles[] = {
        [TOKEN_OPCODE] = STYLE_OPCODE,       [TOKEN_MODIFIER] = STYLE_MODIFIER,
        [TOKEN_DIRECTIVE] = STYLE_DIRECTIVE, [TOKEN_REGISTER] = STYLE_REGISTER,
        [TOKEN_PREDICATE] = STYLE_PREDICATE, [TOKEN_NUMBER] = STYLE_NUMBER,
        [TOKEN_LABEL] = STYLE_LABEL,         [TOKEN_COMMENT] = STYLE_COMMENT};
    uint8_t *result = g_malloc0(strlen(line) + 1);
    Scanner scanner = {.at = line, .in_operands = continues_statement};
    for (Token token; scan_token(&scanner, &token);)
        memset(result + (token.start - line), (int)styles[token.kind], token.length);
    return result;
}

/* Lists have a space on both sides of every word. */
typedef struct {
    const char *keywords, *types;
    const char *line_comment;
    bool has_block_comments, ignores_case;
} Language;

static const Language cuda = {
    .keywords =
        " alignas asm break case catch class const constexpr const_cast continue decltype default "
        "delete do else enum explicit extern false for friend goto if inline namespace new "
        "noexcept nullptr operator private protected public reinterpret_cast return sizeof static "
        "static_assert static_cast struct switch template this throw true try typedef typename "
        "union using virtual volatile while ",
    .types = " auto bool char dim3 double double2 float float2 float3 float4 half half2 int int2 "
             "int3 int4 long short signed uint uint2 uint4 unsigned void __half __half2 "
             "__nv_bfloat16 ",
    .line_comment = "//",
    .has_block_comments = true};

static const Language fortran = {
    .keywords =
        " allocatable allocate attributes call case constant contains cycle device do else elseif "
        "end enddo endif exit function global host if implicit intent interface managed module "
        "none parameter program return select shared subroutine syncthreads then use value while ",
    .types = " character complex dim3 double integer logical precision real type ",
    .line_comment = "!",
    .ignores_case = true};

static const Language python = {
    .keywords =
        " and as assert break class continue def elif else False for from if import in is lambda "
        "None not or pass return True while with ",
    .types = " bool float int constexpr ",
    .line_comment = "#"};

static Style style_of_word(const Language *language, const char *start, size_t length)
{
    g_autofree char *spelt = g_strdup_printf(" %.*s ", (int)length, start);
    g_autofree char *word = language->ignores_case ? g_ascii_strdown(spelt, -1) : g_strdup(spelt);
    if (strstr(language->types, word) || g_str_has_suffix(word, "_t "))
        return STYLE_TYPE;
    if (strstr(" threadIdx blockIdx blockDim gridDim warpSize threadidx blockidx blockdim griddim ",
               word))
        return STYLE_REGISTER;
    return after_prefix(word, " __") || strstr(language->keywords, word) ? STYLE_KEYWORD
                                                                         : STYLE_TEXT;
}

static size_t word_length(const char *text, const char *also)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' ||
           (text[length] && strchr(also, text[length])))
        length++;
    return length;
}

static size_t string_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != *text)
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] != '\0');
}

/* The length of the span that starts at `at`. */
static size_t scan_source(const Language *language, const char *line, const char *at,
                          bool *in_comment, Style *style)
{
    *style = STYLE_COMMENT;
    if (language->has_block_comments && (*in_comment || after_prefix(at, "/*"))) {
        const char *close = strstr(at + (*in_comment ? 0 : 2), "*/");
        *in_comment = !close;
        return close ? (size_t)(close + 2 - at) : strlen(at);
    }
    if (after_prefix(at, language->line_comment))
        return strlen(at);
    *style = STYLE_STRING;
    if (*at == '"' || *at == '\'')
        return string_length(at);
    *style = STYLE_DIRECTIVE;
    if (*at == '#' && at == line + strspn(line, " \t"))
        return 1 + strspn(at + 1, " ") + word_length(at + 1 + strspn(at + 1, " "), "");
    *style = STYLE_NUMBER;
    if (g_ascii_isdigit(*at))
        return word_length(at, ".'");
    size_t length = word_length(at, "");
    *style = length ? style_of_word(language, at, length) : STYLE_TEXT;
    return MAX(length, 1);
}

uint8_t *syntax_of_source(const char *path, const char *line, bool *in_comment)
{
    const Language *language = g_str_has_suffix(path, ".py") ? &python : &cuda;
    if (is_fortran_name(path))
        language = &fortran;
    uint8_t *result = g_malloc0(strlen(line) + 1);
    for (const char *at = line; *at;) {
        Style style;
        size_t length = scan_source(language, line, at, in_comment, &style);
        memset(result + (at - line), (int)style, length);
        at += length;
    }
    return result;
}

bool syntax_starts_in_comment(const Text *text, unsigned line)
{
    for (unsigned number = line; number-- > 1 && line - number <= COMMENT_REACH;) {
        const char *earlier = text_line(text, number);
        if (!strstr(earlier, "/*") && !strstr(earlier, "*/"))
            continue;
        bool in_comment = false;
        g_free(syntax_of_source("", earlier, &in_comment));
        return in_comment;
    }
    return false;
}
