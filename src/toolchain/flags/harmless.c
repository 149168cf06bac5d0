#include "toolchain/flags/harmless.h"

#include "base/words.h"
#include "toolchain/flags/tooltable.h"

#include <string.h>

static bool is_harmless_word(const char *word, const Tool *tool)
{
    const ToolFlag *flag = tool_look_up(tool, word);
    return flag && flag->effect == HARMLESS;
}

/* nvcc and a shell both take quotes away, and they split at commas and spaces or not at all. So
 * every piece that could come of it must be harmless. */
static bool is_harmless_list(const char *list, const Tool *tool)
{
    if (!tool->harmless)
        return false;
    g_auto(GStrv) unquoted = g_strsplit_set(list, "\"'\\", -1);
    g_autofree char *plain = g_strjoinv("", unquoted);
    g_auto(GStrv) words = g_strsplit(plain, " ", -1);
    for (char **word = words; *word; word++) {
        const Tool *reader = tool;
        for (const char *at = *word; *at; at += *at == ',') {
            const Tool *inner = tool_behind_prefix(reader, at);
            reader = inner ? inner : reader;
            g_autofree char *piece = g_strndup(at, strcspn(at, ","));
            if (*piece && !is_harmless_word(piece, reader))
                return false;
            at += strlen(piece);
        }
    }
    return true;
}

/* nvcc puts a path or a macro in quotes. A doubled or a last backslash undoes them, and an item
 * that begins with - or @ could be taken for a flag. */
static bool stays_quoted(const char *value)
{
    return !g_regex_match_simple("\\\\(\\\\|\\z)|(^|(?<!\\\\),)[\\\\\\s]*[-@]", value, G_REGEX_RAW,
                                 0);
}

static bool is_harmless_other(const Flag *flag)
{
    if (flag->name)
        return flag_is(flag, "-target") &&
               g_regex_match_simple("^\\w[\\w.-]*\\z", flag->value, G_REGEX_RAW, 0);
    /* One that the table of flags does not know may still reach the host compiler. */
    return is_harmless_word(flag->words[0], tool_named(DRIVER_ITSELF)) ||
           is_harmless_list(flag->words[0], tool_named(HOST_COMPILER));
}

bool flag_is_harmless(const Flag *flag)
{
    /* Only the targets that are read from it reach the compiler. */
    if (flag->traits & TRAIT_ARCHITECTURE)
        return true;
    switch (flag->role) {
    case ROLE_FORWARD:
        return is_harmless_list(flag->value, tool_named(flag->name));
    case ROLE_PLAIN:
        if (!flag->value)
            return true;
        if (flag->traits & (TRAIT_PATH | TRAIT_MACRO))
            return stays_quoted(flag->value);
        return is_harmless_list(flag->value, tool_named(PLAIN_VALUE));
    case ROLE_WRITER:
        /* Build systems ask for lists of dependencies as a matter of course. None is written. */
        return after_prefix(flag->words[0], "-M") != NULL;
    /* These never reach the compiler as they were written. */
    case ROLE_OUTPUT:
    case ROLE_WITHOUT:
    case ROLE_INPUT:
    case ROLE_DEBUG:
    case ROLE_LTO:
    case ROLE_RELOCATABLE_OBJECT:
        return true;
    default:
        return is_harmless_other(flag);
    }
}
