#include "toolchain/flags/flag.h"

#include "base/path.h"
#include "base/words.h"
#include "toolchain/flags/flagtable.h"
#include "toolchain/flags/forward.h"

#include <string.h>

typedef struct {
    GPtrArray *options;
    const FlagFiles *files;
    /* By forwarding option: a word whose value comes with the next, as in -Xptxas -o -Xptxas F. */
    GHashTable *unfinished;
} Parser;

void flag_free(void *pointer)
{
    Flag *option = pointer;
    if (!option)
        return;
    g_free(option->value);
    g_strfreev(option->words);
    g_strfreev(option->arguments);
    g_free(option);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flag, flag_free)

bool flag_is(const Flag *option, const char *name)
{
    return g_strcmp0(option->name, name) == 0;
}

bool flag_is_known(const char *word)
{
    const char *rest;
    return flag_look_up(word, &rest) != NULL;
}

bool flag_matches(const Flag *option, const char *pattern)
{
    const char *rest;
    const KnownFlag *known = flag_look_up(pattern, &rest);
    if (known && !flag_is(option, known->name))
        return false;
    if (known && !*rest)
        return true;
    const char *text = known ? option->value : option->words[0];
    const char *end = text ? after_prefix(text, known ? rest + (*rest == '=') : pattern) : NULL;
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
static unsigned parse_one(char **words, Flag *option, bool follows_unknown)
{
    const char *rest;
    const KnownFlag *known = flag_look_up(words[0], &rest);
    unsigned count = known && !*rest && takes_next_word(known, words[1]) ? 2 : 1;
    if (count == 2 && !words[1])
        return 0;
    if (known) {
        option->role = known->role;
        option->name = known->name;
        if (count == 2 || *rest)
            option->value = g_strdup(count == 2 ? words[1] : rest + (*rest == '='));
    } else if (words[0][0] == '@') {
        option->role = ROLE_OPTIONS_FILE;
        option->value = g_strdup(words[0] + 1);
    } else if (words[0][0] != '-') {
        option->role = follows_unknown && !is_input_name(words[0]) ? ROLE_OTHER : ROLE_INPUT;
    } else if (host_writer_length(words)) {
        option->role = ROLE_WRITER;
        count = host_writer_length(words);
    }
    option->words = g_strdupv((char *[]){words[0], count == 2 ? words[1] : NULL, NULL});
    return count;
}

static Flag *add_option(const Parser *parser, Role role, char **words)
{
    Flag *option = g_new(Flag, 1);
    *option = (Flag){.role = role, .words = g_strdupv(words)};
    g_ptr_array_add(parser->options, option);
    return option;
}

/* `name` is the forwarding option, or NULL for a word that the driver itself takes. */
static void add_forwarded_word(const Parser *parser, const char *name, char *word)
{
    if (!name) {
        add_option(parser, ROLE_OTHER, (char *[]){word, NULL});
        return;
    }
    char *value = forward_quote(name, word);
    Flag *option = add_option(parser, ROLE_FORWARD, (char *[]){(char *)name, value, NULL});
    option->name = name;
    option->value = value;
    option->arguments = g_strdupv((char *[]){word, NULL});
}

/* Adds the option as it is, unless it names option files or files to write. */
static bool add_forward(const Parser *parser, Flag **taken, GError **error)
{
    Flag *option = *taken;
    const char *tool = option->name ? option->name : "-Xcompiler";
    option->arguments =
        option->name ? forward_split(tool, option->value, error) : g_strdupv(option->words);
    if (!option->arguments)
        return false;
    g_auto(Forwarded) sorted = {.unfinished =
                                    g_strdup(g_hash_table_lookup(parser->unfinished, tool))};
    g_hash_table_remove(parser->unfinished, tool);
    if (!forward_sort(tool, option->arguments, parser->files, &sorted, error))
        return false;
    if (sorted.unfinished)
        g_hash_table_insert(parser->unfinished, (char *)tool, g_strdup(sorted.unfinished));
    g_auto(GStrv) writers = words_to_strv(sorted.writers);
    if (*writers)
        add_option(parser, ROLE_WRITER, writers);

    g_auto(GStrv) kept = words_to_strv(sorted.kept);
    g_autofree char *before = words_quote(option->arguments);
    g_autofree char *after = words_quote(kept);
    if (g_str_equal(before, after)) {
        g_ptr_array_add(parser->options, g_steal_pointer(taken));
        return true;
    }
    for (char **word = kept; *word; word++)
        add_forwarded_word(parser, option->name, *word);
    return true;
}

static bool parse(const Parser *parser, char **words, unsigned depth, GError **error);

static bool add_files(const Parser *parser, const Flag *option, unsigned depth, GError **error)
{
    Syntax syntax = option->name ? SYNTAX_NVIDIA : SYNTAX_GNU;
    g_auto(GStrv) names = g_strsplit(option->value, ",", option->name ? -1 : 1);
    if (!*names)
        return fail(error, "the compiler flag %s needs a file", option->words[0]);
    for (char **name = names; *name; name++) {
        g_auto(GStrv) words = flag_file_read(parser->files, *name, syntax, depth, error);
        if (!words || !parse(parser, words, depth + 1, error))
            return false;
    }
    return true;
}

static bool parse(const Parser *parser, char **words, unsigned depth, GError **error)
{
    bool follows_unknown = false;
    bool ok = true;
    while (ok && words && *words) {
        g_autoptr(Flag) option = g_new0(Flag, 1);
        unsigned count = parse_one(words, option, follows_unknown);
        if (!count)
            return fail(error, "the compiler flag %s needs a value", *words);
        bool is_unknown = option->role == ROLE_OTHER && !option->name && **words == '-';
        bool is_for_inner_tool = is_unknown && after_prefix(*words, "-W") && strchr(*words, ',');
        follows_unknown = is_unknown && !strchr(*words, '=');
        words += count;
        if (option->role == ROLE_OPTIONS_FILE)
            ok = add_files(parser, option, depth, error);
        else if (option->role == ROLE_FORWARD || is_for_inner_tool)
            ok = add_forward(parser, &option, error);
        else
            g_ptr_array_add(parser->options, g_steal_pointer(&option));
    }
    return ok;
}

GPtrArray *flags_parse(char **words, const FlagFiles *files, GError **error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(flag_free);
    g_autoptr(GHashTable) unfinished = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Parser parser = {.options = options, .files = files, .unfinished = unfinished};
    if (!parse(&parser, words, 0, error))
        return NULL;
    g_autoptr(GList) tools = g_hash_table_get_keys(unfinished);
    if (tools) {
        fail(error, "the compiler flag %s %s needs a value", (char *)tools->data,
             (char *)g_hash_table_lookup(unfinished, tools->data));
        return NULL;
    }
    return g_steal_pointer(&options);
}

static GPtrArray *paths_of(const Flag *option, const char *directory)
{
    GPtrArray *paths = words_new();
    g_auto(GStrv) names = g_strsplit(option->value, ",", -1);
    for (char **name = names; *name; name++)
        g_ptr_array_add(paths, path_normalise(*name, directory));
    return paths;
}

void flag_anchor(Flag *option, const char *directory)
{
    if (!option->name ||
        !word_in(option->name, WORDS("-I", "-isystem", "-iquote", "-idirafter", "-L", "-include",
                                     "-imacros", "-ccbin", "--cuda-path")))
        return;
    g_autoptr(GPtrArray) paths = paths_of(option, directory);
    /* A bare name that is not there is looked for elsewhere. */
    bool may_be_name = word_in(option->name, WORDS("-include", "-imacros", "-ccbin"));
    if (!paths->len || (may_be_name && !g_file_test(paths->pdata[0], G_FILE_TEST_EXISTS)) ||
        (g_str_equal(option->name, "-ccbin") && !strchr(option->value, '/')))
        return;
    g_autofree char *value = words_join(paths, ",");
    g_autofree char *joined = g_strconcat(option->name, "=", value, NULL);
    g_strfreev(option->words);
    option->words =
        g_strdupv(after_prefix(option->name, "--") ? (char *[]){joined, NULL, NULL}
                                                   : (char *[]){(char *)option->name, value, NULL});
}

GPtrArray *flags_folders(char **words, const FlagFiles *files)
{
    GPtrArray *folders = words_new();
    g_autoptr(GPtrArray) options = flags_parse(words, files, NULL);
    for (unsigned i = 0; options && i < options->len; i++) {
        const Flag *option = options->pdata[i];
        if (!option->name || !word_in(option->name, WORDS("-I", "-isystem")))
            continue;
        g_autoptr(GPtrArray) paths = paths_of(option, files->directory);
        for (unsigned j = 0; j < paths->len; j++)
            words_add(folders, paths->pdata[j]);
    }
    return folders;
}
