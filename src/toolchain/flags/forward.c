#include "toolchain/flags/forward.h"

#include "base/words.h"

#include <string.h>

void forwarded_clear(Forwarded *forwarded)
{
    g_clear_pointer(&forwarded->kept, g_ptr_array_unref);
    g_clear_pointer(&forwarded->writers, g_ptr_array_unref);
    g_clear_pointer(&forwarded->unfinished, g_free);
}

char **forward_split(const char *name, const char *value, GError **error)
{
    if (!tool_named(name)->is_list)
        return g_strdupv((char *[]){(char *)value, NULL});
    g_auto(GStrv) items = split_nvcc_list(value, error);
    if (!items)
        return NULL;
    g_autofree char *line = g_strjoinv(" ", items);
    /* The plan lets no "#" begin a comment, so none may hide a word here. */
    g_autofree char *hidden = replace_all(line, "#", "\x01");
    char **words = words_parse(hidden, error);
    for (char **word = words; word && *word; word++)
        g_strdelimit(*word, "\x01", '#');
    return words;
}

char *forward_quote(const char *name, const char *word)
{
    if (!tool_named(name)->is_list)
        return g_strdup(word);
    g_autofree char *quoted = word_quote(word);
    GString *value = g_string_new("");
    for (const char *at = quoted; *at; at++) {
        if (strchr("\\\",", *at))
            g_string_append_c(value, '\\');
        g_string_append_c(value, *at);
    }
    return g_string_free(value, FALSE);
}

static bool sort_files(Forwarded *forwarded, const char *list, unsigned depth, GError **error)
{
    Syntax syntax = forwarded->tool->reads_at ? SYNTAX_GNU : SYNTAX_NVIDIA;
    return flag_files_visit(forwarded->files, list, syntax, depth, forwarded_add, forwarded, error);
}

/* Words that the host compiler hands on to yet another tool. */
static bool sort_inner(Forwarded *outer, const Tool *tool, char **words, unsigned depth,
                       GError **error)
{
    g_auto(Forwarded) inner = {.tool = tool,
                               .files = outer->files,
                               .kept = words_new(),
                               .writers = g_ptr_array_ref(outer->writers)};
    if (!forwarded_add(words, depth, &inner, error))
        return false;
    if (inner.unfinished)
        return fail(error, "write %s%s and its value as one word", tool->prefix, inner.unfinished);
    g_autofree char *list = words_join(inner.kept, ",");
    g_auto(GStrv) again = g_strsplit(list, ",", -1);
    bool has_comma = g_strv_length(again) != inner.kept->len;
    if (inner.kept->len && !has_comma)
        words_add_printf(outer->kept, "%s%s", tool->prefix, list);
    for (unsigned i = 0; has_comma && i < inner.kept->len; i++)
        words_add_all(outer->kept, (char *[]){(char *)tool->name, inner.kept->pdata[i], NULL});
    return true;
}

/* A word together with the one before it, which awaited a value. */
static bool sort_value(Forwarded *forwarded, char *value, unsigned depth, GError **error)
{
    g_autofree char *flag = g_steal_pointer(&forwarded->unfinished);
    const Tool *inner = tool_behind_flag(forwarded->tool, flag);
    if (inner)
        return sort_inner(forwarded, inner, (char *[]){value, NULL}, depth, error);
    if (tool_look_up(forwarded->tool, flag)->effect == READS_FLAG_FILE)
        return sort_files(forwarded, value, depth, error);
    words_add_all(forwarded->writers, (char *[]){flag, value, NULL});
    return true;
}

static bool sort_word(Forwarded *forwarded, char *word, unsigned depth, GError **error)
{
    const Tool *tool = forwarded->tool;
    if (tool->reads_at && word[0] == '@')
        return sort_files(forwarded, word + 1, depth, error);
    if (forwarded->unfinished)
        return sort_value(forwarded, word, depth, error);
    const Tool *inner = tool_behind_prefix(tool, word);
    if (inner) {
        g_auto(GStrv) items = g_strsplit(word + strlen(inner->prefix), ",", -1);
        return sort_inner(forwarded, inner, items, depth, error);
    }
    const ToolFlag *flag = tool_look_up(tool, word);
    if (tool_behind_flag(tool, word) || (flag && awaits_value(flag, word)))
        forwarded->unfinished = g_strdup(word);
    else if (flag && flag->effect == READS_FLAG_FILE)
        return sort_files(forwarded, strchr(word, '=') + 1, depth, error);
    else
        words_add(flag && flag->effect == WRITES_FILE ? forwarded->writers : forwarded->kept, word);
    return true;
}

bool forwarded_add(char **words, unsigned depth, void *forwarded, GError **error)
{
    for (; *words; words++)
        if (!sort_word(forwarded, *words, depth, error))
            return false;
    return true;
}
