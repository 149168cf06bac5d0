#include "toolchain/trust.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "git/objects.h"
#include "toolchain/option.h"
#include "toolchain/places.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only what is listed counts as harmless: gcc alone has a dozen ways to load or run a program. */
#define HARMLESS_FOR_HOST                                                                          \
    "-W(?![pla],)[-\\w=+]*|-O[0-3sgz]?|-g[\\w-]*|-m(?!llvm)[\\w=.+-]+|-std=[\\w+]+|-[DU]\\w[\\w=." \
    "+-]*|-w|-pthread|"                                                                            \
    "-pedantic(-errors)?|-pipe|-rdynamic|-f(no-[\\w-]+|PI[CE]|pi[ce]|openmp|exceptions|rtti|"      \
    "permissive|fast-math|"                                                                        \
    "unroll-loops|strict-aliasing|wrapv|signed-char|color-diagnostics|(function|data)-sections|"   \
    "gpu-[a-z-]*rdc|"                                                                              \
    "cuda-flush-denormals-to-zero|(visibility|stack-protector|diagnostics|message-length|fp-"      \
    "contract)[\\w=-]*)"
#define HARMLESS_FOR_PTXAS                                                                         \
    "-v|--verbose|-O[0-4]|--?(warn|disable-warn|suppress|Werror|w\\b|dlcm|dscm|def-|maxrregcount|" \
    "opt-level|"                                                                                   \
    "allow-expensive|register-usage|fmad|lineinfo|generate-line-info|split-compile)[\\w=-]*|[0-9]" \
    "+"
#define HARMLESS_FOR_CUDAFE "--(diag_\\w+(=\\w+)?|display_error_number)|\\w+"
#define HARMLESS_FOR_FATBIN "--?compress[\\w=-]*"

static bool all_match(const char *text, const char *separators, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("^(?:%s|)\\z", pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_strsplit_set(text, separators, -1);
    for (char **part = parts; *part; part++)
        if (!g_regex_match(regex, *part, 0, NULL))
            return false;
    return true;
}

static bool is_harmless_forward(const Option *option)
{
    const char *const tools[][2] = {{"-Xcompiler", HARMLESS_FOR_HOST},
                                    {"-Xptxas", HARMLESS_FOR_PTXAS},
                                    {"-Xcuda-ptxas", HARMLESS_FOR_PTXAS},
                                    {"-Xcudafe", HARMLESS_FOR_CUDAFE},
                                    {"-Xfatbin", HARMLESS_FOR_FATBIN}};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        if (g_str_equal(option->name, tools[i][0]))
            return !g_regex_match_simple("-W[pla],", option->value, G_REGEX_RAW, 0) &&
                   all_match(option->value, ", ", tools[i][1]);
    return false;
}

static bool is_harmless(const Option *option)
{
    if (option->role == ROLE_FORWARD)
        return is_harmless_forward(option);
    if (option->role == ROLE_OTHER)
        return !option->name && all_match(option->words[0], "\n", HARMLESS_FOR_HOST);
    if (option->role != ROLE_PLAIN || !option->value)
        return true;
    /* nvcc quotes paths and macros, but a backslash can undo that, and gcc reads @FILE anywhere. */
    if (word_in(option->name, WORDS("-I", "-isystem", "-include", "-D", "-U", "-L")))
        return all_match(option->value, ",", "[^-@\\\\][^\\\\]*");
    return all_match(option->value, ",", "[\\w+.][\\w+.=-]*");
}

bool trust_list_risky_flags(GPtrArray *risks, char **flags, const char *directory, GError **error)
{
    g_autoptr(GPtrArray) options = options_parse(flags, directory, error);
    for (unsigned i = 0; options && i < options->len; i++) {
        const Option *option = options->pdata[i];
        if (g_strcmp0(option->name, "--cuda-path") == 0)
            trust_list_program(risks, option->value);
        else if (!is_harmless(option))
            g_ptr_array_add(risks, words_quote(option->words));
    }
    return options != NULL;
}

void trust_list_program(GPtrArray *risks, const char *program)
{
    if (!program || word_in(program, WORDS("nvcc", "clang++")))
        return;
    g_autofree char *compiler = g_path_is_absolute(program) && !file_is_program(program)
                                    ? find_program_in(program, "nvcc")
                                    : g_strdup(program);
    g_autofree char *real =
        compiler && g_path_is_absolute(compiler) ? path_resolve(compiler, NULL) : NULL;
    g_autoptr(GPtrArray) known =
        find_cuda_programs(real && strstr(path_name(real), "clang") ? "clang++" : "nvcc");
    for (unsigned i = 0; real && i < known->len; i++) {
        g_autofree char *same = path_resolve(known->pdata[i], NULL);
        /* A compiler looks for its parts beside the name that it is called by. */
        g_autofree char *beside = g_path_get_dirname(compiler),
                        *real_beside = path_resolve(beside, NULL);
        g_autofree char *home = g_path_get_dirname(known->pdata[i]),
                        *real_home = path_resolve(home, NULL);
        if (g_str_equal(same, real) &&
            (g_str_equal(real_beside, real_home) || path_below(real, real_beside)))
            return;
    }
    words_add_once(risks, program);
}

bool trust_is_own_entry(const char *database, const Entry *entry)
{
    struct stat status;
    if (entry->is_portable || stat(database, &status) != 0 || status.st_uid != geteuid())
        return false;
    g_autoptr(GError) error = NULL;
    g_autoptr(Repository) repository = repository_open(database, NULL, &error);
    if (!repository)
        return !strstr(error->message, "safe.directory");
    return !repository_find(repository, INDEX_REVISION, path_below(database, repository->root),
                            &error) &&
           !error;
}

bool trust_is_agreed(const char *path, const GPtrArray *risks, bool agrees)
{
    g_autofree char *list = words_join(risks, "\n");
    g_autofree char *text = g_strconcat(path, "\n", list, "\n", NULL);
    g_autoptr(GBytes) wanted = bytes_from_text(text);
    g_autofree char *name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, wanted);
    g_autofree char *record =
        g_build_filename(g_get_user_config_dir(), "cupane", "trusted", name, NULL);
    if (agrees)
        file_replace(record, wanted, NULL);
    return agrees || g_file_test(record, G_FILE_TEST_EXISTS);
}
