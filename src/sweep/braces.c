#include "sweep/braces.h"

#include "base/error.h"
#include "base/idioms.h"
#include "base/words.h"

#include <string.h>

/* A word is a row of pieces. Plain text is a piece with one value. */
typedef struct {
    unsigned word;
    bool is_choice;
    GPtrArray *values;
} Piece;

static void piece_clear(Piece *piece)
{
    g_ptr_array_unref(piece->values);
}

/* "1..4", or with a step "8..32..8". It stops one value past the limit. */
static bool read_range(const char *text, GPtrArray *values)
{
    if (!g_regex_match_simple("^-?[0-9]{1,9}(\\.\\.-?[0-9]{1,9}){1,2}$", text, G_REGEX_RAW, 0))
        return false;
    g_auto(GStrv) parts = g_strsplit(text, "..", -1);
    gint64 first = g_ascii_strtoll(parts[0], NULL, 10);
    gint64 last = g_ascii_strtoll(parts[1], NULL, 10);
    gint64 step = parts[2] ? g_ascii_strtoll(parts[2], NULL, 10) : 1;
    step = MAX(ABS(step), 1);
    gint64 count = MIN(ABS(last - first) / step, MOST_COMBINATIONS) + 1;
    for (gint64 i = 0; i < count; i++)
        words_add_printf(values, "%" G_GINT64_FORMAT, first + (last < first ? -i : i) * step);
    return true;
}

/* From an opening brace. Returns what follows its mate; NULL if these braces are plain text.
 * Commas in brackets belong to a value, as in {Tile<8,8>,Tile<4,4>}. */
static const char *read_choice(const char *open, GPtrArray *values)
{
    const char *start = open + 1;
    int braces = 0, brackets = 0;
    for (const char *at = start; *at; at++) {
        bool is_end = *at == '}' && braces == 0;
        braces += (*at == '{') - (*at == '}');
        bool is_shift = at[0] == '<' && (at[1] == '<' || at[-1] == '<');
        brackets += (*at == '<' && !is_shift) || *at == '(';
        brackets -= (*at == '>' || *at == ')') && brackets > 0;
        if (!is_end && (*at != ',' || braces || brackets))
            continue;
        g_autofree char *value = g_strstrip(g_strndup(start, at - start));
        if (is_end && !values->len)
            return read_range(value, values) ? at + 1 : NULL;
        words_add(values, value);
        if (is_end)
            return at + 1;
        start = at + 1;
    }
    return NULL;
}

static void add_text(GArray *pieces, unsigned word, GString *text)
{
    Piece piece = {.word = word, .values = words_new()};
    words_add(piece.values, text->str);
    g_array_append_val(pieces, piece);
    g_string_truncate(text, 0);
}

static GArray *read_pieces(char *const *words)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_array_set_clear_func(pieces, (GDestroyNotify)piece_clear);
    g_autoptr(GString) text = g_string_new("");
    for (unsigned word = 0; words[word]; word++) {
        for (const char *at = words[word]; *at;) {
            g_autoptr(GPtrArray) values = words_new();
            const char *rest = *at == '{' ? read_choice(at, values) : NULL;
            if (!rest) {
                at += at[0] == '\\' && (at[1] == '{' || at[1] == '}');
                g_string_append_c(text, *at++);
                continue;
            }
            add_text(pieces, word, text);
            Piece piece = {.word = word, .is_choice = true, .values = g_steal_pointer(&values)};
            g_array_append_val(pieces, piece);
            at = rest;
        }
        add_text(pieces, word, text);
    }
    return pieces;
}

bool has_braces(const char *word)
{
    g_autoptr(GArray) pieces = read_pieces((char *[]){(char *)word, NULL});
    return pieces->len > 1;
}

static void combination_free(Combination *combination)
{
    g_strfreev(combination->words);
    g_strfreev(combination->values);
    g_free(combination);
}

static Combination *combination_new(const GArray *pieces, unsigned number, unsigned count)
{
    g_autoptr(GPtrArray) words = words_new();
    g_autoptr(GPtrArray) values = words_new();
    FOR_EACH_VALUE(const Piece, piece, pieces) {
        count /= piece->values->len;
        const char *value = piece->values->pdata[number / count % piece->values->len];
        if (piece->is_choice)
            words_add(values, value);
        if (piece->word == words->len)
            words_add(words, "");
        char **word = (char **)&words->pdata[piece->word];
        take_string(word, g_strconcat(*word, value, NULL));
    }
    Combination *combination = g_new(Combination, 1);
    *combination = (Combination){.words = words_to_strv(words), .values = words_to_strv(values)};
    return combination;
}

GPtrArray *braces_expand(char *const *words, GError **error)
{
    g_autoptr(GArray) pieces = read_pieces(words);
    unsigned count = 1;
    FOR_EACH_VALUE(const Piece, piece, pieces) {
        if ((guint64)count * piece->values->len > MOST_COMBINATIONS)
            return fail_null(error, "the braces make more than 1,000 combinations; "
                                    "sweep fewer values at a time");
        count *= piece->values->len;
    }
    GPtrArray *combinations = g_ptr_array_new_with_free_func((GDestroyNotify)combination_free);
    for (unsigned number = 0; number < count; number++)
        g_ptr_array_add(combinations, combination_new(pieces, number, count));
    return combinations;
}
