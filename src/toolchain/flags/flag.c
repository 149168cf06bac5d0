#include "toolchain/flags/flag.h"

#include "base/path.h"
#include "base/words.h"
#include "toolchain/flags/tooltable.h"

#include <string.h>

typedef struct {
    GPtrArray *flags;
    const FlagFiles *files;
    /* By forwarding flag: a word whose value comes with the next, as in -Xptxas -o -Xptxas F. */
    GHashTable *unfinished;
} Parser;

void flag_free(void *pointer)
{
    Flag *flag = pointer;
    if (!flag)
        return;
    g_free(flag->value);
    g_strfreev(flag->words);
    g_strfreev(flag->arguments);
    g_free(flag);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flag, flag_free)

bool flag_is(const Flag *flag, const char *name)
{
    return g_strcmp0(flag->name, name) == 0;
}

bool flag_matches(const Flag *flag, const char *pattern)
{
    const char *rest;
    const KnownFlag *known = flag_look_up(pattern, &rest);
    if (known && !flag_is(flag, known->name))
        return false;
    if (known && !*rest)
        return true;
    const char *text = known ? flag->value : flag->words[0];
    const char *start = known ? rest + (*rest == '=') : pattern;
    const char *end = text ? after_prefix(text, start) : NULL;
    return end && (!*end || *end == '=');
}

bool is_input_name(const char *word)
{
    return g_regex_match_simple(
        "\\.(cu|cup|c|C|cc|cpp|cxx|c\\+\\+|ii?|o|obj|a|lib|so[.0-9]*|ptx|cubin|fatbin|ltoir)\\z",
        word, G_REGEX_RAW, 0);
}

static bool takes_next_word(const KnownFlag *known, const char *next)
{
    if (known->form != OPTIONAL)
        return known->form != SWITCH;
    return next && *next != '-' && !next[strspn(next, G_CSET_a_2_z ",-")];
}

/* Returns how many words it took; 0 if the value is missing. */
static unsigned parse_one(char **words, Flag *flag, bool follows_unknown)
{
    const char *rest;
    const KnownFlag *known = flag_look_up(words[0], &rest);
    unsigned count = known && !*rest && takes_next_word(known, words[1]) ? 2 : 1;
    if (count == 2 && !words[1])
        return 0;
    if (known) {
        flag->role = known->role;
        flag->traits = known->traits;
        flag->name = known->name;
        if (count == 2 || *rest)
            flag->value = g_strdup(count == 2 ? words[1] : rest + (*rest == '='));
    } else if (words[0][0] == '@') {
        flag->role = ROLE_FLAG_FILE;
        flag->value = g_strdup(words[0] + 1);
    } else if (words[0][0] != '-') {
        flag->role = follows_unknown && !is_input_name(words[0]) ? ROLE_OTHER : ROLE_INPUT;
    } else {
        const ToolFlag *host = tool_look_up(tool_named(HOST_COMPILER), words[0]);
        if (host && host->effect == WRITES_FILE) {
            flag->role = ROLE_WRITER;
            count = awaits_value(host, words[0]) && words[1] ? 2 : 1;
        }
    }
    flag->words = g_strdupv((char *[]){words[0], count == 2 ? words[1] : NULL, NULL});
    return count;
}

/* What becomes of the words that the driver hands to one tool, as with -Xcompiler and -Xptxas. */
typedef struct {
    const Tool *tool;
    const FlagFiles *files;
    GPtrArray *kept;    /* with flag files read in */
    GPtrArray *writers; /* those that would write a file, with their values */
    char *unfinished;   /* a last word whose value is yet to come */
} Forwarded;

static void forwarded_clear(Forwarded *forwarded)
{
    g_ptr_array_unref(forwarded->kept);
    g_ptr_array_unref(forwarded->writers);
    g_free(forwarded->unfinished);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Forwarded, forwarded_clear)

/* This and the next convert between the value of a flag like -Xptxas and the tool's words. */
static char **forward_split(const char *name, const char *value, GError **error)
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

static char *forward_quote(const char *name, const char *word)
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

static bool forwarded_add(char **words, unsigned depth, void *forwarded, GError **error);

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

static bool forwarded_add(char **words, unsigned depth, void *forwarded, GError **error)
{
    for (; *words; words++)
        if (!sort_word(forwarded, *words, depth, error))
            return false;
    return true;
}

static Flag *add_flag(const Parser *parser, Role role, char **words)
{
    Flag *flag = g_new(Flag, 1);
    *flag = (Flag){.role = role, .words = g_strdupv(words)};
    g_ptr_array_add(parser->flags, flag);
    return flag;
}

/* Adds the flag as it is, unless it names flag files or files to write. */
static bool add_forward(const Parser *parser, Flag **taken, GError **error)
{
    Flag *flag = *taken;
    const char *tool = flag->name ? flag->name : HOST_COMPILER;
    flag->arguments = flag->name ? forward_split(tool, flag->value, error) : g_strdupv(flag->words);
    if (!flag->arguments)
        return false;
    g_auto(Forwarded) sorted = {.tool = tool_named(tool),
                                .files = parser->files,
                                .kept = words_new(),
                                .writers = words_new(),
                                .unfinished =
                                    g_strdup(g_hash_table_lookup(parser->unfinished, tool))};
    g_hash_table_remove(parser->unfinished, tool);
    if (!forwarded_add(flag->arguments, 0, &sorted, error))
        return false;
    if (sorted.unfinished)
        g_hash_table_insert(parser->unfinished, (char *)tool, g_strdup(sorted.unfinished));
    g_auto(GStrv) writers = words_to_strv(sorted.writers);
    if (*writers)
        add_flag(parser, ROLE_WRITER, writers);

    g_autofree char *before = words_quote(flag->arguments);
    g_autofree char *after = words_to_shell(sorted.kept);
    if (g_str_equal(before, after)) {
        g_ptr_array_add(parser->flags, g_steal_pointer(taken));
        return true;
    }
    FOR_EACH(char, word, sorted.kept) {
        /* The driver itself takes a word like -Wl,A. */
        if (!flag->name) {
            add_flag(parser, ROLE_OTHER, (char *[]){word, NULL});
            continue;
        }
        char *value = forward_quote(tool, word);
        Flag *single = add_flag(parser, ROLE_FORWARD, (char *[]){(char *)tool, value, NULL});
        single->name = tool;
        single->value = value;
        single->arguments = g_strdupv((char *[]){word, NULL});
    }
    return true;
}

static bool parse(char **words, unsigned depth, void *data, GError **error)
{
    const Parser *parser = data;
    bool follows_unknown = false;
    bool ok = true;
    while (ok && words && *words) {
        g_autoptr(Flag) flag = g_new0(Flag, 1);
        unsigned count = parse_one(words, flag, follows_unknown);
        if (!count)
            return fail(error, "the compiler flag %s needs a value", *words);
        bool is_unknown = flag->role == ROLE_OTHER && !flag->name && **words == '-';
        bool is_for_inner_tool = is_unknown && after_prefix(*words, "-W") && strchr(*words, ',');
        follows_unknown = is_unknown && !strchr(*words, '=');
        words += count;
        Syntax syntax = flag->name ? SYNTAX_NVIDIA : SYNTAX_GNU;
        if (flag->role == ROLE_FLAG_FILE && !(flag->value && *flag->value))
            ok = fail(error, "the compiler flag %s needs a file", flag->words[0]);
        else if (flag->role == ROLE_FLAG_FILE)
            ok = flag_files_visit(parser->files, flag->value, syntax, depth, parse, data, error);
        else if (flag->role == ROLE_FORWARD || is_for_inner_tool)
            ok = add_forward(parser, &flag, error);
        else
            g_ptr_array_add(parser->flags, g_steal_pointer(&flag));
    }
    return ok;
}

GPtrArray *flags_parse(char **words, const FlagFiles *files, GError **error)
{
    g_autoptr(GPtrArray) parsed = g_ptr_array_new_with_free_func(flag_free);
    g_autoptr(GHashTable) unfinished = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Parser parser = {.flags = parsed, .files = files, .unfinished = unfinished};
    if (!parse(words, 0, &parser, error))
        return NULL;
    g_autoptr(GList) tools = g_hash_table_get_keys(unfinished);
    if (tools)
        return fail_null(error, "the compiler flag %s %s needs a value", (char *)tools->data,
                         (char *)g_hash_table_lookup(unfinished, tools->data));
    return g_steal_pointer(&parsed);
}

static void add_paths(GPtrArray *paths, const Flag *flag, const char *directory)
{
    g_auto(GStrv) names = g_strsplit(flag->value, ",", -1);
    for (char **name = names; *name; name++)
        g_ptr_array_add(paths, path_normalise(*name, directory));
}

void flag_anchor(Flag *flag, const char *directory)
{
    if (!(flag->traits & TRAIT_PATH))
        return;
    g_autoptr(GPtrArray) paths = words_new();
    add_paths(paths, flag, directory);
    bool may_be_name = flag->traits & TRAIT_SEARCHED_FOR;
    if (!paths->len || (may_be_name && !g_file_test(paths->pdata[0], G_FILE_TEST_EXISTS)) ||
        (g_str_equal(flag->name, "-ccbin") && !strchr(flag->value, '/')))
        return;
    g_autofree char *value = words_join(paths, ",");
    g_autofree char *joined = g_strconcat(flag->name, "=", value, NULL);
    g_strfreev(flag->words);
    flag->words =
        g_strdupv(after_prefix(flag->name, "--") ? (char *[]){joined, NULL, NULL}
                                                 : (char *[]){(char *)flag->name, value, NULL});
}

GPtrArray *flags_folders(char **words, const FlagFiles *files)
{
    GPtrArray *folders = words_new();
    g_autoptr(GPtrArray) parsed = flags_parse(words, files, NULL);
    for (unsigned i = 0; parsed && i < parsed->len; i++) {
        const Flag *flag = parsed->pdata[i];
        if (flag->traits & TRAIT_HEADER_FOLDER)
            add_paths(folders, flag, files->directory);
    }
    return folders;
}
