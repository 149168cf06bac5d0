#include "toolchain/option.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"

#include <string.h>

enum { OPTIONS_FILE_DEPTH_LIMIT = 15 };

typedef enum {
    SWITCH,
    VALUE,  /* "-name value" or "-name=value" */
    JOINED, /* "-Nvalue" too */
} Form;

typedef struct {
    const char *name;
    const char *long_name;
    Form form;
    Role role;
} Known;

static const Known known_options[] = {
    {"-arch", "--gpu-architecture", VALUE, ROLE_ARCH},
    {"--cuda-gpu-arch", "--offload-arch", VALUE, ROLE_OFFLOAD_ARCH},
    {"-code", "--gpu-code", VALUE, ROLE_CODE},
    {"-gencode", "--generate-code", VALUE, ROLE_GENCODE},
    {"-G", "--device-debug", SWITCH, ROLE_DEBUG},
    {"-dlto", "--dlink-time-opt", SWITCH, ROLE_LTO},
    {"-lto", "--lto", SWITCH, ROLE_LTO},
    {"-dc", "--device-c", SWITCH, ROLE_RELOCATABLE_OBJECT},
    {"-optf", "--options-file", VALUE, ROLE_OPTIONS_FILE},

    {"-o", "--output-file", VALUE, ROLE_OUTPUT},
    {"-odir", "--output-directory", VALUE, ROLE_OUTPUT},
    {"-c", "--compile", SWITCH, ROLE_OUTPUT},
    {"-dw", "--device-w", SWITCH, ROLE_OUTPUT},
    {"-cubin", "--cubin", SWITCH, ROLE_OUTPUT},
    {"-ptx", "--ptx", SWITCH, ROLE_OUTPUT},
    {"-fatbin", "--fatbin", SWITCH, ROLE_OUTPUT},
    {"-cuda", "--cuda", SWITCH, ROLE_OUTPUT},
    {"-E", "--preprocess", SWITCH, ROLE_OUTPUT},
    {"-link", "--link", SWITCH, ROLE_OUTPUT},
    {"-dlink", "--device-link", SWITCH, ROLE_OUTPUT},
    {"-lib", "--lib", SWITCH, ROLE_OUTPUT},
    {"-run", "--run", SWITCH, ROLE_OUTPUT},
    {"-shared", "--shared", SWITCH, ROLE_OUTPUT},
    {"-M", "--generate-dependencies", SWITCH, ROLE_OUTPUT},
    {"-MM", "--generate-nonsystem-dependencies", SWITCH, ROLE_OUTPUT},
    {"-MD", "--generate-dependencies-with-compile", SWITCH, ROLE_OUTPUT},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile", SWITCH, ROLE_OUTPUT},
    {"-MP", "--generate-dependency-targets", SWITCH, ROLE_OUTPUT},
    {"-MF", "--dependency-output", VALUE, ROLE_OUTPUT},
    {"-MT", "--dependency-target-name", VALUE, ROLE_OUTPUT},
    {"-MQ", NULL, VALUE, ROLE_OUTPUT},
    {"-keep", "--keep", SWITCH, ROLE_OUTPUT},
    {"-keep-dir", "--keep-dir", VALUE, ROLE_OUTPUT},
    {"-save-temps", "--save-temps", SWITCH, ROLE_OUTPUT},
    {"-objtemp", "--objdir-as-tempdir", SWITCH, ROLE_OUTPUT},
    {"-clean", "--clean-targets", SWITCH, ROLE_OUTPUT},
    {"-time", "--time", VALUE, ROLE_OUTPUT},
    {"-fdevice-time-trace", "--fdevice-time-trace", VALUE, ROLE_OUTPUT},
    {"-t", "--threads", VALUE, ROLE_OUTPUT},
    {"-v", "--verbose", SWITCH, ROLE_OUTPUT},
    {"-dryrun", "--dryrun", SWITCH, ROLE_OUTPUT},
    {"-x", "--x", VALUE, ROLE_OUTPUT},
    {"-xcuda", "--cuda-device-only", SWITCH, ROLE_OUTPUT},
    {"-lineinfo", "--generate-line-info", SWITCH, ROLE_OUTPUT},

    {"-Xcompiler", "--compiler-options", VALUE, ROLE_FORWARD},
    {"-Xptxas", "--ptxas-options", VALUE, ROLE_FORWARD},
    {"-Xcudafe", "--cudafe-options", VALUE, ROLE_FORWARD},
    {"-Xcicc", "--cicc-options", VALUE, ROLE_FORWARD},
    {"-Xfatbin", "--fatbin-options", VALUE, ROLE_FORWARD},
    {"-Xnvlink", "--nvlink-options", VALUE, ROLE_FORWARD},
    {"-Xlinker", "--linker-options", VALUE, ROLE_FORWARD},
    {"-Xarchive", "--archive-options", VALUE, ROLE_FORWARD},
    {"-Xcuda-ptxas", NULL, VALUE, ROLE_FORWARD},
    {"-Xclang", NULL, VALUE, ROLE_FORWARD},
    {"--cuda-path", NULL, VALUE, ROLE_OTHER},
    {"-ccbin", "--compiler-bindir", VALUE, ROLE_OTHER},

    {"-isystem", "--system-include", JOINED, ROLE_PLAIN},
    {"-include", "--pre-include", VALUE, ROLE_PLAIN},
    {"-std", "--std", VALUE, ROLE_PLAIN},
    {"-rdc", "--relocatable-device-code", VALUE, ROLE_PLAIN},
    {"-maxrregcount", "--maxrregcount", VALUE, ROLE_PLAIN},
    {"-ftz", "--ftz", VALUE, ROLE_PLAIN},
    {"-fmad", "--fmad", VALUE, ROLE_PLAIN},
    {"-prec-div", "--prec-div", VALUE, ROLE_PLAIN},
    {"-prec-sqrt", "--prec-sqrt", VALUE, ROLE_PLAIN},
    {"-dopt", "--dopt", VALUE, ROLE_PLAIN},
    {"-Werror", "--Werror", VALUE, ROLE_PLAIN},
    {"-diag-suppress", "--diag-suppress", VALUE, ROLE_PLAIN},
    {"-diag-warn", "--diag-warn", VALUE, ROLE_PLAIN},
    {"-diag-error", "--diag-error", VALUE, ROLE_PLAIN},
    {"-default-stream", "--default-stream", VALUE, ROLE_PLAIN},
    {"-cudart", "--cudart", VALUE, ROLE_PLAIN},
    {"-ftemplate-depth", "--ftemplate-depth", VALUE, ROLE_PLAIN},
    {"-ftemplate-backtrace-limit", "--ftemplate-backtrace-limit", VALUE, ROLE_PLAIN},
    {"-split-compile", "--split-compile", VALUE, ROLE_PLAIN},
    {"-e", "--entries", VALUE, ROLE_PLAIN},
    {"-use_fast_math", "--use_fast_math", SWITCH, ROLE_PLAIN},
    {"-extended-lambda", "--extended-lambda", SWITCH, ROLE_PLAIN},
    {"-expt-extended-lambda", "--expt-extended-lambda", SWITCH, ROLE_PLAIN},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", SWITCH, ROLE_PLAIN},
    {"-extra-device-vectorization", "--extra-device-vectorization", SWITCH, ROLE_PLAIN},
    {"-restrict", "--restrict", SWITCH, ROLE_PLAIN},
    {"-res-usage", "--resource-usage", SWITCH, ROLE_PLAIN},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", SWITCH, ROLE_PLAIN},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", SWITCH, ROLE_PLAIN},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", SWITCH, ROLE_PLAIN},
    {"-w", "--disable-warnings", SWITCH, ROLE_PLAIN},
    {"-g", "--debug", SWITCH, ROLE_PLAIN},
    {"-Ofc", "--Ofast-compile", VALUE, ROLE_PLAIN},
    {"-I", "--include-path", JOINED, ROLE_PLAIN},
    {"-D", "--define-macro", JOINED, ROLE_PLAIN},
    {"-U", "--undefine-macro", JOINED, ROLE_PLAIN},
    {"-O", "--optimize", JOINED, ROLE_PLAIN},
    {"-L", "--library-path", JOINED, ROLE_PLAIN},
    {"-l", "--library", JOINED, ROLE_PLAIN},
};

static void option_free(void *pointer)
{
    Option *option = pointer;
    g_free(option->value);
    g_strfreev(option->words);
    g_free(option);
}

/* `rest` receives what follows the name in the same word. */
static const Known *look_up(const char *word, const char **rest)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_options); i++) {
        const Known *known = &known_options[i];
        *rest = after_prefix(word, known->name);
        if (*rest && known->form == JOINED)
            return known;
        if (!*rest && known->long_name)
            *rest = after_prefix(word, known->long_name);
        if (*rest && (!**rest || (**rest == '=' && known->form != SWITCH)))
            return known;
    }
    return NULL;
}

/* Returns how many words it took; 0 if the value is missing. */
static unsigned parse_one(char **words, Option *option, bool follows_unknown)
{
    const char *rest;
    const Known *known = look_up(words[0], &rest);
    unsigned count = known && known->form != SWITCH && !*rest ? 2 : 1;
    if (count == 2 && !words[1])
        return 0;
    if (known) {
        option->role = known->role;
        option->name = known->name;
        if (known->form != SWITCH)
            option->value = g_strdup(count == 2 ? words[1] : rest + (*rest == '='));
    } else if (words[0][0] == '@') {
        option->role = ROLE_OPTIONS_FILE;
        option->value = g_strdup(words[0] + 1);
    } else if (words[0][0] != '-') {
        /* After an unknown option, only a name that looks like a source is not its value. */
        bool is_source = word_in(path_extension(words[0]), WORDS(".cu", ".cpp", ".cc", ".cxx"));
        option->role = follows_unknown && !is_source ? ROLE_OTHER : ROLE_INPUT;
    }
    option->words = g_strdupv((char *[]){words[0], count == 2 ? words[1] : NULL, NULL});
    return count;
}

static char **read_options_file(const char *name, const char *directory, GError **error)
{
    g_autofree char *path = path_normalise(name, directory);
    g_autoptr(GBytes) content = file_read(path, SOURCE_SIZE_LIMIT, error);
    if (!content)
        return NULL;
    g_autoptr(Text) text = text_new(content);
    g_autoptr(GString) joined = g_string_new("");
    for (unsigned line = 1; line <= text_line_count(text); line++)
        g_string_append_printf(joined, "%s\n", text_line(text, line));
    char **words = words_parse(joined->str, error);
    if (!words)
        g_prefix_error(error, "%s: ", path_for_display(path));
    return words;
}

static bool parse(GPtrArray *options, char **words, const char *directory, unsigned depth,
                  GError **error)
{
    if (depth > OPTIONS_FILE_DEPTH_LIMIT)
        return fail(error, "option files include each other without end");
    bool follows_unknown = false;
    while (words && *words) {
        Option *option = g_new0(Option, 1);
        g_ptr_array_add(options, option);
        unsigned count = parse_one(words, option, follows_unknown);
        if (!count)
            return fail(error, "the compiler flag %s needs a value", *words);
        follows_unknown = !option->name && **words == '-' && !strchr(*words, '=');
        words += count;
        if (option->role != ROLE_OPTIONS_FILE)
            continue;

        g_auto(GStrv) names = g_strsplit(option->value, ",", -1);
        g_ptr_array_remove_index(options, options->len - 1);
        for (char **name = names; *name; name++) {
            g_auto(GStrv) inner = read_options_file(*name, directory, error);
            if (!inner || !parse(options, inner, directory, depth + 1, error))
                return false;
        }
    }
    return true;
}

GPtrArray *options_parse(char **words, const char *directory, GError **error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(option_free);
    return parse(options, words, directory, 0, error) ? g_steal_pointer(&options) : NULL;
}

static GPtrArray *paths_of(const Option *option, const char *directory)
{
    GPtrArray *paths = words_new();
    g_auto(GStrv) names = g_strsplit(option->value, ",", -1);
    for (char **name = names; *name; name++)
        g_ptr_array_add(paths, path_normalise(*name, directory));
    return paths;
}

void option_anchor(Option *option, const char *directory)
{
    if (!option->name ||
        !word_in(option->name, WORDS("-I", "-isystem", "-L", "-include", "-ccbin", "--cuda-path")))
        return;
    g_autoptr(GPtrArray) paths = paths_of(option, directory);
    /* A bare name that is not there is looked for elsewhere. */
    bool may_be_name = word_in(option->name, WORDS("-include", "-ccbin"));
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

GPtrArray *options_include_folders(char **words, const char *directory)
{
    GPtrArray *folders = words_new();
    g_autoptr(GPtrArray) options = options_parse(words, directory, NULL);
    for (unsigned i = 0; options && i < options->len; i++) {
        const Option *option = options->pdata[i];
        if (!option->name || !word_in(option->name, WORDS("-I", "-isystem")))
            continue;
        g_autoptr(GPtrArray) paths = paths_of(option, directory);
        for (unsigned j = 0; j < paths->len; j++)
            words_add(folders, paths->pdata[j]);
    }
    return folders;
}
