#include "listing/names/names.h"

#include "base/words.h"
#include "listing/token.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* libiberty's; not every distribution installs its header. __cxa_demangle will not do: it gives
 * up on symbols over 1,024 characters, and CUTLASS's are four times that. */
char *cplus_demangle_v3(const char *mangled, int options);
enum { DMGL_PARAMS = 1 << 0, DMGL_ANSI = 1 << 1, DMGL_NO_RECURSE_LIMIT = 1 << 18 };

/* The demangler's stack use grows with the symbol. */
enum { SYMBOL_LENGTH_LIMIT = 16384, ARGUMENTS_LENGTH_LIMIT = 36 };

/* -rdc writes __nv_static_N_, N characters of hashes and a "_" before a static symbol. */
static const char *without_static_prefix(const char *symbol)
{
    const char *count = after_prefix(symbol, "__nv_static_");
    char *rest;
    size_t length = count ? strtoul(count, &rest, 10) : 0;
    return length && length < strlen(rest) && rest[length + 1] == '_' ? rest + length + 2 : symbol;
}

/* ptxas numbers the copies that it makes of a function: "$2". Without one, the symbol's end. */
static const char *copy_number(const char *symbol)
{
    const char *sign = strrchr(symbol, '$');
    bool is_number = sign && sign[1] && !sign[1 + strspn(sign + 1, G_CSET_DIGITS)];
    return is_number ? sign : symbol + strlen(symbol);
}

static char *demangle(const char *symbol, int options)
{
    const char *mangled = without_static_prefix(symbol);
    const char *number = copy_number(mangled);
    g_autofree char *original = g_strndup(mangled, number - mangled);
    g_autofree char *name =
        strlen(mangled) <= SYMBOL_LENGTH_LIMIT
            ? cplus_demangle_v3(original, options | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT)
            : NULL;
    if (!name)
        return g_strdup(mangled);

    /* nvcc wraps whatever has internal linkage in a namespace named by hashes. */
    for (char *at; (at = strstr(name, "_INTERNAL_")) && strstr(at, "::");) {
        const char *rest = strstr(at, "::") + 2;
        memmove(at, rest, strlen(rest) + 1);
    }
    return g_strconcat(name, number, NULL);
}

char *name_full(const char *symbol)
{
    return demangle(symbol, DMGL_PARAMS);
}

char *name_qualified(const char *symbol)
{
    return demangle(symbol, 0);
}

static bool is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

char *name_identifier(const char *symbol)
{
    char *name = name_short(symbol);
    *strchrnul(name, '<') = '\0';
    return name;
}

char *name_short(const char *symbol)
{
    g_autofree char *qualified = name_qualified(symbol);
    return name_shorten(qualified);
}

char *name_shorten(const char *qualified)
{
    GString *name = g_string_new("");
    for (const char *at = qualified; *at;) {
        const char *rest = after_prefix(at, "(anonymous namespace)::");
        if (rest) {
            at = rest;
        } else if (after_prefix(at, "::") && name->len && is_name_character(at[-1])) {
            while (name->len && is_name_character(name->str[name->len - 1]))
                g_string_truncate(name, name->len - 1);
            at += 2;
        } else if (*at == ' ' && at > qualified && (at[-1] == ',' || at[1] == '>')) {
            at++;
        } else {
            g_string_append_c(name, *at++);
        }
    }
    return g_string_free(name, FALSE);
}

static void lengthen_duplicates(char **labels, const char *const *symbols, unsigned count,
                                char *(*spell)(const char *))
{
    g_autoptr(GHashTable) uses = string_table_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        unsigned seen = GPOINTER_TO_UINT(g_hash_table_lookup(uses, labels[i]));
        g_hash_table_insert(uses, g_strdup(labels[i]), GUINT_TO_POINTER(seen + 1));
    }
    for (unsigned i = 0; i < count; i++) {
        if (GPOINTER_TO_UINT(g_hash_table_lookup(uses, labels[i])) > 1) {
            g_free(labels[i]);
            labels[i] = spell(symbols[i]);
        }
    }
}

/* Marks where `name` parts from its neighbours in sorted order, walking one way. `common[i]` is
 * what entries i - 1 and i share. */
static void mark_branches(bool *marks, const size_t *common, int from, int end, int step,
                          size_t base_length)
{
    size_t shared = SIZE_MAX;
    for (int i = from; i != end && common[i] >= base_length; i += step) {
        shared = MIN(shared, common[i]);
        marks[shared] = true;
    }
}

static char *elide(const char *name, const bool *marks, size_t base_length)
{
    GString *label = g_string_new_len(name, (gssize)base_length);
    size_t copied = base_length, length = strlen(name);
    for (size_t at = base_length; at < length; at++) {
        if (!marks[at] || at < copied)
            continue;
        size_t start = at, end = at + 1;
        while (start > copied && is_name_character(name[start - 1]))
            start--;
        while (is_name_character(name[end - 1]) && is_name_character(name[end]))
            end++;
        g_string_append(label, start - copied > 2 ? ".." : "");
        start = start - copied > 2 ? start : copied;
        g_string_append_len(label, name + start, (gssize)(end - start));
        copied = end;
    }
    if (copied < length)
        g_string_append_printf(label, "%s%c", length - copied > 1 ? ".." : "", name[length - 1]);
    return g_string_free(label, FALSE);
}

static int by_label(const void *a, const void *b)
{
    return strcmp(**(char **const *)a, **(char **const *)b);
}

void names_elide(char **labels, unsigned count)
{
    g_autofree char ***sorted = g_new(char **, count + 1);
    g_autofree size_t *common = g_new0(size_t, count + 1);
    for (unsigned i = 0; i < count; i++)
        sorted[i] = &labels[i];
    qsort(sorted, count, sizeof *sorted, by_label);
    for (unsigned i = 1; i < count; i++)
        common[i] = common_length(*sorted[i - 1], *sorted[i]);

    for (int i = 0; i < (int)count; i++) {
        char *name = *sorted[i];
        size_t length = strlen(name), base_length = strcspn(name, "<") + 1;
        if (length <= base_length + ARGUMENTS_LENGTH_LIMIT)
            continue;
        g_autofree bool *marks = g_new0(bool, length + 1);
        mark_branches(marks, common, i, 0, -1, base_length);
        mark_branches(marks, common, i + 1, (int)count, 1, base_length);
        *sorted[i] = elide(name, marks, base_length);
        g_free(name);
    }
}

char **names_tell_apart(const char *const *symbols, unsigned count)
{
    char **labels = g_new0(char *, count + 1);
    for (unsigned i = 0; i < count; i++)
        labels[i] = name_short(symbols[i]);
    lengthen_duplicates(labels, symbols, count, name_qualified);
    lengthen_duplicates(labels, symbols, count, name_full);
    names_elide(labels, count);

    g_autoptr(GHashTable) seen = string_table_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(seen, labels[i])) + 1;
        g_hash_table_insert(seen, g_strdup(labels[i]), GUINT_TO_POINTER(number));
        if (number > 1) {
            g_autofree char *twin = labels[i];
            labels[i] = g_strdup_printf("%s #%u", twin, number);
        }
    }
    return labels;
}

char *names_join(const GPtrArray *names, unsigned most)
{
    GString *list = g_string_new("");
    for (unsigned i = 0; i < MIN(names->len, most); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
    if (names->len > most)
        g_string_append(list, ", ...");
    return g_string_free(list, FALSE);
}

static void append_symbol(GString *out, Token token)
{
    /* A function copied into a kernel is named $kernel$function. */
    const char *start = token.start, *end = start + token.length;
    const char *own = *start == '$' ? memrchr(start, '$', token.length) : NULL;
    start = own && after_prefix(own, "$_Z") ? own + 1 : start;
    const char *suffix = g_strrstr_len(start, end - start, "_param_");
    const char *number = suffix ? suffix + strlen("_param_") : NULL;
    if (!number || number + strspn(number, G_CSET_DIGITS) != end)
        suffix = end;

    g_autofree char *symbol = g_strndup(start, suffix - start);
    g_autofree char *name = name_short(symbol);
    /* A function's static variable, such as a __shared__ array, goes by its own name. */
    const char *scope_end = after_prefix(symbol, "_ZZ") ? g_strrstr(name, ")::") : NULL;
    size_t base_length = strcspn(name, "<");
    if (scope_end)
        g_string_append(out, scope_end + strlen(")::"));
    else if (strlen(name) > base_length + ARGUMENTS_LENGTH_LIMIT)
        g_string_append_printf(out, "%.*s<..>", (int)base_length, name);
    else
        g_string_append(out, name);
    g_string_append_len(out, suffix, end - suffix);
}

/* With the fewest digits that give the same number back. */
static void append_float(GString *out, Token token)
{
    bool is_single = g_ascii_tolower(token.start[1]) == 'f';
    union {
        uint64_t bits;
        double value;
    } wide = {g_ascii_strtoull(token.start + 2, NULL, 16)};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)wide.bits};
    double value = is_single ? narrow.value : wide.value;
    /* A NaN's payload matters. */
    if (isnan(value))
        g_string_append_len(out, token.start, (gssize)token.length);
    if (isinf(value))
        g_string_append(out, value < 0 ? "-inf" : "inf");
    if (!isfinite(value))
        return;

    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int precision = 6; precision <= 17; precision++) {
        g_snprintf(digits, sizeof digits, "%.*g", precision, value);
        double back = g_ascii_strtod(digits, NULL);
        if (is_single ? (float)back == narrow.value : back == value)
            break;
    }
    const char *point = strpbrk(digits, ".e") ? "" : ".0";
    g_string_append_printf(out, "%s%s%s", digits, point, is_single ? "f" : "");
}

static bool is_hexadecimal_float(Token token)
{
    if (token.kind != TOKEN_NUMBER || token.start[0] != '0')
        return false;
    char type = g_ascii_tolower(token.start[1]);
    return (type == 'f' && token.length == 10) || (type == 'd' && token.length == 18);
}

void append_readable(GString *out, const char *text, Readability readability)
{
    Scanner scanner = {.at = text};
    for (Token token; scan_token(&scanner, &token);) {
        if (readability.decimal_floats && is_hexadecimal_float(token))
            append_float(out, token);
        else if (readability.demangle && token.kind != TOKEN_COMMENT &&
                 g_strstr_len(token.start, (gssize)token.length, "_Z") &&
                 (*token.start == '_' || *token.start == '$'))
            append_symbol(out, token);
        else
            g_string_append_len(out, token.start, (gssize)token.length);
    }
}
