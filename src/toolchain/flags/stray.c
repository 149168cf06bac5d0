/* Mistakes in typed compiler flags that would otherwise pass unseen. */
#include "toolchain/arch.h"
#include "toolchain/flags/flag.h"
#include "toolchain/flags/flagtable.h"

#include <string.h>

/* Hyphens, dashes and the minus sign as word processors write them, in UTF-8. */
#define DASH "(?:\\xe2\\x80[\\x90-\\x95]|\\xe2\\x88\\x92)"

static bool has(const char *word, const char *pattern)
{
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

/* The flag that was likely meant by a word without its leading dashes. */
static char *likely_flag(const char *bare)
{
    Target target;
    if (has(bare, "^(sm|compute)_?[0-9]") && target_parse(bare, &target, NULL))
        return g_strconcat("-arch=sm_", target.sass, NULL);
    if (has(bare, "^arch=.*code="))
        return g_strconcat("-gencode=", bare, NULL);
    if (has(bare, "^[A-CE-HJ-Z_][A-Z0-9_]+="))
        return g_strconcat("-D", bare, NULL);
    g_autofree char *with_two = g_strconcat("--", bare, NULL);
    g_autofree char *with_one = g_strconcat("-", bare, NULL);
    const char *rest;
    if (flag_look_up(with_two, &rest) && !has(bare, "^(std|x)\\b"))
        return g_steal_pointer(&with_two);
    bool is_flag = flag_look_up(with_one, &rest) && !has(bare, "^[lx]");
    return is_flag ? g_steal_pointer(&with_one) : NULL;
}

static bool check_characters(const char *word, GError **error)
{
    if (has(word, "^-?" DASH) || has(word, "^-[-\\w]+=?" DASH)) {
        g_autoptr(GRegex) dash = g_regex_new(DASH, G_REGEX_RAW, 0, NULL);
        g_autofree char *plain = g_regex_replace_literal(dash, word, -1, 0, "-", 0, NULL);
        g_autofree char *meant = likely_flag(plain + strspn(plain, "-"));
        return fail(error, "'%s' has a typographic dash; write %s", word, meant ? meant : plain);
    }
    /* A string in a macro may hold anything, and a closing quote alone may be an apostrophe. */
    if (strchr(word, '"'))
        return true;
    if (has(word, "\\xe2\\x80[\\x98\\x9c-\\x9e]"))
        return fail(error, "'%s' has a typographic quote; write ' or \" instead", word);
    if (strstr(word, "\u00a0"))
        return fail(error, "'%s' has a no-break space; write a plain one", word);
    return true;
}

bool check_typed_flag(const Flag *flag, GError **error)
{
    for (char **word = flag->words; *word; word++)
        if (!check_characters(*word, error))
            return false;
    const char *word = flag->words[0];
    if (flag->role == ROLE_WRITER && has(word, "^-o[0-3]$"))
        return fail(error, "'%s' names an output file; did you mean -O%s?", word, word + 2);
    if (flag->role != ROLE_INPUT || is_input_name(word))
        return true;
    g_autofree char *meant = likely_flag(word);
    if (meant)
        return fail(error, "'%s' is not a compiler flag; did you mean %s?", word, meant);
    return fail(error,
                "'%s' is neither a compiler flag nor a source, object or library; a flag begins "
                "with -, and a value with spaces needs quotes",
                word);
}
