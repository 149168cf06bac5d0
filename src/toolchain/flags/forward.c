#include "toolchain/flags/forward.h"

#include "base/words.h"

#include <string.h>

/* The flags that write a file, as regular expressions. A _PAIR is followed by its value, as the
 * next word or after "=". gcc takes the beginning of a long option for the whole. */
#define HOST_PAIR                                                                                  \
    "-o|--output(-pch)?|-M[FTQJ]|-aux-info|--?dump(base|base-ext|dir)|--?serialize-diagnostics|"   \
    "-dependency-(file|dot)|-module-dependency-dir|-gen-cdb-fragment-path"
#define HOST_SINGLE                                                                                \
    "-o.+|-M.*|--(wr|dep|user|sav|cov)[-a-z]*|--?save-(temps|stats).*|-time=.*|-coverage|"         \
    "-f(dump-|opt-info|stack-usage|callgraph-info|(save-)?optimization-record|time-trace|deps-|"   \
    "proc-stat-report|test-coverage|profile-note|crash-diagnostics|modules-cache-path|"            \
    "compare-debug|diagnostics-(format=.*-file|add-output|set-output)).*"
#define FRONT_END_PAIR                                                                             \
    HOST_PAIR "|-MM?D|-(stats|header-include|diagnostic-log|serialize-diagnostic|opt-record|"      \
              "stack-usage|coverage-notes)-file|-split-dwarf-output"
#define NVIDIA_PAIR                                                                                \
    "-o|--output-file|-dot|--dot-file|-regbin|--register-link-binaries|--?create|"                 \
    "--?embedded-fatbin"
#define CICC_PAIR                                                                                  \
    "-o|-olto|--(output|list|xref|error_output|create_pch|pch_dir|device-time-trace)|"             \
    "--(gen_c|gen_device|stub|module_id)_file_name"
#define LINKER_PAIR "-o|--?(output|Map|dependency-file|out-implib)"
#define LLVM_PAIR "--?(info-output-file|ir-dump-directory|print-on-crash-path)"

typedef struct {
    const char *name;
    const char *pairs, *singles;
    bool is_list;      /* nvcc's: a list that a shell then splits; clang's take one word */
    bool reads_at;     /* @FILE */
    bool reads_optf;   /* --options-file FILE */
    const char *inner; /* the option that stands for this prefix of the host compiler */
} Tool;

static const Tool tools[] = {
    {"-Xcompiler", HOST_PAIR, HOST_SINGLE, .is_list = true, .reads_at = true},
    {"-Xarch_host", HOST_PAIR, HOST_SINGLE, .reads_at = true},
    {"-Xarch_device", HOST_PAIR, HOST_SINGLE, .reads_at = true},
    {"-Xpreprocessor", FRONT_END_PAIR, HOST_SINGLE, .reads_at = true, .inner = "-Wp,"},
    {"-Xclang", FRONT_END_PAIR, HOST_SINGLE, .reads_at = true},
    {"-Xassembler", "-o|--MD", "-a[a-z]*=.*", .reads_at = true, .inner = "-Wa,"},
    {"-Xlinker", LINKER_PAIR, "-o.+", .is_list = true, .reads_at = true, .inner = "-Wl,"},
    {"-mllvm", LLVM_PAIR, .reads_at = true},
    {"-Xptxas", NVIDIA_PAIR, .is_list = true, .reads_optf = true},
    {"-Xcuda-ptxas", NVIDIA_PAIR, .reads_optf = true},
    {"-Xnvlink", NVIDIA_PAIR, .is_list = true, .reads_optf = true},
    {"-Xfatbin", NVIDIA_PAIR, .is_list = true, .reads_optf = true},
    {"-Xcuda-fatbinary", NVIDIA_PAIR, .reads_optf = true},
    {"-Xcicc", CICC_PAIR, .is_list = true},
    {"-Xcudafe", CICC_PAIR, .is_list = true},
    {"-Xarchive", "--output", .is_list = true, .reads_at = true},
};

static const Tool *tool_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        if (g_str_equal(tools[i].name, name))
            return &tools[i];
    g_assert_not_reached();
}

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
    g_autofree char *hidden = *line ? replace_all(line, "#", "\x01") : g_strdup("");
    char **words = words_parse(hidden, error);
    for (char **word = words; word && *word; word++)
        g_strdelimit(*word, "\x01", '#');
    return words;
}

char *forward_quote(const char *name, const char *word)
{
    if (!tool_named(name)->is_list)
        return g_strdup(word);
    g_autofree char *quoted = words_quote((char *[]){(char *)word, NULL});
    GString *value = g_string_new("");
    for (const char *at = quoted; *at; at++) {
        if (strchr("\\\",", *at))
            g_string_append_c(value, '\\');
        g_string_append_c(value, *at);
    }
    return g_string_free(value, FALSE);
}

static bool matches(const char *word, const char *pattern, const char *ending)
{
    if (!pattern)
        return false;
    g_autofree char *whole = g_strdup_printf("^(?:%s)%s\\z", pattern, ending);
    return g_regex_match_simple(whole, word, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static unsigned writer_length(const Tool *tool, const char *word)
{
    if (matches(word, tool->pairs, ""))
        return 2;
    return matches(word, tool->pairs, "=.*") || matches(word, tool->singles, "");
}

unsigned host_writer_length(char **words)
{
    unsigned length = writer_length(tool_named("-Xcompiler"), words[0]);
    return length == 2 && !words[1] ? 1 : length;
}

typedef struct {
    const FlagFiles *files;
    GPtrArray *writers;
    GError **error;
} Sorter;

static bool sort(const Sorter *sorter, const Tool *tool, char **words, unsigned depth,
                 GPtrArray *kept, char **unfinished);

static bool sort_files(const Sorter *sorter, const Tool *tool, const char *list, unsigned depth,
                       GPtrArray *kept, char **unfinished)
{
    Syntax syntax = tool->reads_at ? SYNTAX_GNU : SYNTAX_NVIDIA;
    g_auto(GStrv) names = g_strsplit(list, ",", tool->reads_at ? 1 : -1);
    for (char **name = names; *name; name++) {
        g_auto(GStrv) words = flag_file_read(sorter->files, *name, syntax, depth, sorter->error);
        if (!words || !sort(sorter, tool, words, depth + 1, kept, unfinished))
            return false;
    }
    return true;
}

/* The tool for which gcc takes a word like -Wp,A,B, or NULL. */
static const Tool *inner_tool(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        if (tools[i].inner && after_prefix(word, tools[i].inner))
            return &tools[i];
    return NULL;
}

static bool sort_inner(const Sorter *sorter, const Tool *tool, char **items, unsigned depth,
                       GPtrArray *kept)
{
    g_autoptr(GPtrArray) inner = words_new();
    g_autofree char *unfinished = NULL;
    if (!sort(sorter, tool, items, depth, inner, &unfinished))
        return false;
    if (unfinished)
        return fail(sorter->error, "write %s%s and its value as one word", tool->inner, unfinished);
    g_autofree char *list = words_join(inner, ",");
    g_auto(GStrv) again = g_strsplit(list, ",", -1);
    bool has_comma = g_strv_length(again) != inner->len;
    if (inner->len && !has_comma)
        words_add_printf(kept, "%s%s", tool->inner, list);
    for (unsigned i = 0; has_comma && i < inner->len; i++)
        words_add_all(kept, (char *[]){(char *)tool->name, inner->pdata[i], NULL});
    return true;
}

#define OPTIONS_FILE "-optf|--options-file"
#define INNER_PAIR "-X(preprocessor|assembler|linker)"

/* A word together with the one before it, if that awaited a value. */
static bool sort_value(const Sorter *sorter, const Tool *tool, const char *flag, char *value,
                       unsigned depth, GPtrArray *kept, char **unfinished)
{
    if (matches(flag, OPTIONS_FILE, ""))
        return sort_files(sorter, tool, value, depth, kept, unfinished);
    if (matches(flag, INNER_PAIR, ""))
        return sort_inner(sorter, tool_named(flag), (char *[]){value, NULL}, depth, kept);
    words_add_all(sorter->writers, (char *[]){(char *)flag, value, NULL});
    return true;
}

static bool sort(const Sorter *sorter, const Tool *tool, char **words, unsigned depth,
                 GPtrArray *kept, char **unfinished)
{
    bool is_driver = g_str_equal(tool->pairs, HOST_PAIR);
    bool ok = true;
    for (; ok && *words; words++) {
        char *word = *words;
        const Tool *inner = is_driver ? inner_tool(word) : NULL;
        unsigned writes = writer_length(tool, word);
        if (tool->reads_at && word[0] == '@') {
            ok = sort_files(sorter, tool, word + 1, depth, kept, unfinished);
        } else if (*unfinished) {
            g_autofree char *flag = g_steal_pointer(unfinished);
            ok = sort_value(sorter, tool, flag, word, depth, kept, unfinished);
        } else if (tool->reads_optf && matches(word, OPTIONS_FILE, "=.*")) {
            ok = sort_files(sorter, tool, strchr(word, '=') + 1, depth, kept, unfinished);
        } else if (writes == 2 || (tool->reads_optf && matches(word, OPTIONS_FILE, "")) ||
                   (is_driver && matches(word, INNER_PAIR, ""))) {
            *unfinished = g_strdup(word);
        } else if (inner) {
            g_auto(GStrv) items = g_strsplit(word + strlen(inner->inner), ",", -1);
            ok = sort_inner(sorter, inner, items, depth, kept);
        } else {
            words_add(writes ? sorter->writers : kept, word);
        }
    }
    return ok;
}

bool forward_sort(const char *name, char **words, const FlagFiles *files, Forwarded *forwarded,
                  GError **error)
{
    forwarded->kept = words_new();
    forwarded->writers = words_new();
    Sorter sorter = {.files = files, .writers = forwarded->writers, .error = error};
    return sort(&sorter, tool_named(name), words, 0, forwarded->kept, &forwarded->unfinished);
}
