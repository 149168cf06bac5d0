#include "toolchain/plan.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "toolchain/command.h"
#include "toolchain/places.h"

#include <stdlib.h>
#include <string.h>

#define STAND_IN "/@source@/unit.cu"
#define ARMOUR "@cupane"

static const char *const folder_options[] = {"-I", "-isystem", "-iquote", "-idirafter", NULL};
static const char *const file_options[] = {"-include", "-imacros", NULL};

/* Even a dry run passes flags to a shell, to probe the host compiler. So nvcc sees no character
 * that a shell would act on. In macros and forwarded flags nvcc itself gives quotes a meaning. */
static char *armour(const char *word, const char *previous)
{
    const char *option = word[0] == '-' ? word : previous;
    bool keeps_quotes = after_prefix(option, "-D") || after_prefix(option, "--define-macro") ||
                        after_prefix(option, "-X") || strstr(option, "-options");
    GString *result = g_string_new("");
    for (const char *at = word; *at; at++) {
        if (strchr("$`;&|<>()*?#~\n", *at) || (!keeps_quotes && strchr("\"\\'", *at)))
            g_string_append_printf(result, ARMOUR "%02x", *at);
        else
            g_string_append_c(result, *at);
    }
    return g_string_free(result, FALSE);
}

static char *unarmour(const char *word)
{
    GString *result = g_string_new("");
    while (*word) {
        const char *code = after_prefix(word, ARMOUR);
        if (code && g_ascii_isxdigit(code[0]) && g_ascii_isxdigit(code[1])) {
            g_string_append_c(
                result, (char)(g_ascii_xdigit_value(code[0]) * 16 + g_ascii_xdigit_value(code[1])));
            word = code + 2;
        } else {
            g_string_append_c(result, *word++);
        }
    }
    return g_string_free(result, FALSE);
}

const char *plan_include_value(char *const *words, bool *is_folder)
{
    *is_folder = word_in(words[0], folder_options);
    return *is_folder || word_in(words[0], file_options) ? words[1] : NULL;
}

static char **split_joined_folders(char **words)
{
    g_autoptr(GPtrArray) split = words_new();
    for (; *words; words++) {
        const char *value = NULL;
        for (const char *const *option = folder_options; *option && !value; option++)
            if ((value = after_prefix(*words, *option)))
                words_add(split, *option);
        if (!value || *value)
            words_add(split, value ? value : *words);
    }
    return words_to_strv(split);
}

/* The host compiler's ways to write files of its own, and how many words each takes. */
static unsigned output_option_length(const char *word)
{
    if (word_in(word, WORDS("-o", "-MF", "-MT", "-MQ")))
        return 2;
    return after_prefix(word, "-M") || after_prefix(word, "-Wp,-M") ||
           after_prefix(word, "-save-temps") || g_str_equal(word, STAND_IN);
}

/* Libraries such as CUB name their namespaces after the whole list. */
static void add_architecture_list(GPtrArray *words, const GArray *targets)
{
    g_autoptr(GString) list = g_string_new("");
    for (unsigned previous = 0, next = 0;; previous = next) {
        next = G_MAXUINT;
        for (unsigned i = 0; i < targets->len; i++) {
            unsigned number = (unsigned)strtoul(g_array_index(targets, Target, i).ptx, NULL, 10);
            if (number > previous)
                next = MIN(next, number);
        }
        if (next == G_MAXUINT)
            break;
        g_string_append_printf(list, "%s%u0", previous ? "," : "", next);
    }
    words_add_printf(words, "-D__CUDA_ARCH_LIST__=%s", list->str);
}

static char **adapt_preprocess(char **command, const Recipe *recipe)
{
    g_auto(GStrv) split = split_joined_folders(command);
    g_autoptr(GPtrArray) words = words_new();
    for (char **word = split; *word; word++) {
        bool is_folder;
        const char *value = plan_include_value(word, &is_folder);
        unsigned dropped = output_option_length(*word);
        if (value) {
            g_autofree char *path = is_folder ? path_resolve(value, recipe->directory)
                                              : path_resolve_folders(value, recipe->directory);
            words_add(words, *word++);
            /* A forced include that is not here is looked for like any header. */
            words_add(words, is_folder || g_file_test(path, G_FILE_TEST_EXISTS) ? path : value);
        } else if (dropped) {
            word += dropped == 2 && word[1];
        } else if (after_prefix(*word, "-D__CUDA_ARCH_LIST__=") &&
                   target_find(recipe->flags.targets, &recipe->target)) {
            add_architecture_list(words, recipe->flags.targets);
        } else {
            words_add(words, *word);
        }
    }
    return words_to_strv(words);
}

static void add_toolkit_includes(Plan *plan, const char *flags)
{
    g_auto(GStrv) parsed = words_parse(flags, NULL);
    g_auto(GStrv) words = parsed ? split_joined_folders(parsed) : NULL;
    for (char **word = words; word && *word; word++)
        if (g_path_is_absolute(*word))
            g_ptr_array_add(plan->toolkit_includes, path_resolve(*word, NULL));
}

static char *find_program(const Plan *plan, const char *word, const char *directory)
{
    const char *after_variable = after_prefix(word, "$CICC_PATH");
    if (after_variable)
        return g_strconcat(g_environ_getenv(plan->environment, "CICC_PATH"), after_variable, NULL);
    if (strchr(word, '/'))
        return path_normalise(word, directory);
    const char *path = g_environ_getenv(plan->environment, "PATH");
    g_auto(GStrv) folders = g_strsplit(path ? path : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *program = g_build_filename(*folder, word, NULL);
        if (!g_path_is_absolute(program))
            continue;
        /* One that appears earlier on the path later on is another compiler. */
        words_add_once(plan->programs, program);
        if (file_is_program(program))
            return g_steal_pointer(&program);
    }
    return g_strdup(word);
}

static bool add_step(Plan *plan, const Recipe *recipe, const char *line, GError **error)
{
    g_auto(GStrv) words = words_parse(line, error);
    if (!words || !*words)
        return words != NULL;
    for (char **word = words; *word; word++) {
        g_autofree char *plain = unarmour(*word);
        set_string(word, plain);
    }
    const char *name = path_name(words[0]);
    char ***step = g_str_equal(name, "cicc")                   ? &plan->compile
                   : g_str_equal(name, "ptxas")                ? &plan->assemble
                   : word_in("-E", (const char *const *)words) ? &plan->preprocess
                                                               : NULL;
    if (!step && g_str_equal(name, "rm"))
        return true;
    if (!step || *step)
        return fail(error, "with these flags nvcc runs a step that cupane cannot follow: %s", name);

    g_autofree char *program = find_program(plan, words[0], recipe->directory);
    words_add_once(plan->programs, program);
    set_string(&words[0], program);
    if (step == &plan->preprocess) {
        *step = adapt_preprocess(words, recipe);
        return true;
    }
    for (char **word = words; *word; word++)
        if (g_str_equal(*word, STAND_IN))
            set_string(word, recipe->unit);
    *step = g_steal_pointer(&words);
    return true;
}

/* nvcc's own LD_LIBRARY_PATH has an empty item, which would load libraries from the folder that the
 * compiler runs in, and that may be a stranger's. */
static void set_variable(Plan *plan, const char *name, const char *value)
{
    g_autoptr(GPtrArray) kept = words_new();
    g_auto(GStrv) items = g_strsplit(value ? value : "", ":", -1);
    for (char **item = items; *item; item++)
        if (g_path_is_absolute(*item) || !word_in(name, WORDS("PATH", "LD_LIBRARY_PATH")))
            words_add(kept, *item);
    g_autofree char *joined = words_join(kept, ":");
    if (value)
        plan->environment = g_environ_setenv(plan->environment, name, joined, TRUE);
}

static bool read_dry_run(Plan *plan, const Recipe *recipe, const char *text, GError **error)
{
    g_autoptr(GString) warnings = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **each = lines; *each; each++) {
        const char *line = after_prefix(*each, "#$ ");
        size_t name_length = line ? strspn(line, G_CSET_A_2_Z "_") : 0;
        if (!line) {
            if (**each)
                g_string_append_printf(warnings, "%s\n", *each);
        } else if (name_length && line[name_length] == '=') {
            g_autofree char *name = g_strndup(line, name_length);
            const char *value = line + name_length + 1;
            set_variable(plan, name, value);
            if (g_str_has_suffix(name, "INCLUDES"))
                add_toolkit_includes(plan, value);
        } else if (!add_step(plan, recipe, line, error)) {
            return false;
        }
    }
    plan->warnings = unarmour(warnings->str);
    if (!plan->preprocess || !plan->compile || !plan->assemble)
        return fail(error, "with these flags nvcc makes no GPU code");
    return true;
}

static char *find_toolkit_with(const char *arch)
{
    g_autoptr(GPtrArray) compilers = find_cuda_programs("nvcc");
    for (unsigned i = 0; i < compilers->len; i++) {
        g_auto(GStrv) names = toolkit_architectures(&(Toolkit){.compiler = compilers->pdata[i]});
        if (word_in(arch, (const char *const *)names))
            return g_strdup(compilers->pdata[i]);
    }
    return NULL;
}

static bool explain_refusal(const Recipe *recipe, const Output *output, GError **error)
{
    g_autoptr(GString) said = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(bytes_text(output->err), "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line && !after_prefix(*line, "#$ "))
            g_string_append_printf(said, "%s%s", said->len ? "\n" : "", *line);
    g_autofree char *complaint = unarmour(said->str);

    g_auto(GStrv) names = toolkit_architectures(recipe->toolkit);
    g_autofree char *name = target_name(&recipe->target);
    if (*names && !word_in(name, (const char *const *)names)) {
        g_autofree char *list = g_strjoinv(" ", names);
        g_autofree char *other = find_toolkit_with(name);
        return fail(error,
                    "CUDA %s has no %s; choose another toolkit with --cuda%s%s, or one of: %s",
                    recipe->toolkit->version, name, other ? " " : "", other ? other : "", list);
    }
    if (strstr(complaint, "host compiler properties") && !blames_room(complaint))
        return fail(error,
                    "%s\nnvcc needs a working g++; install one, or name one with -- -ccbin PATH",
                    complaint);
    if (output->signal)
        return fail(error, "nvcc crashed: %s", g_strsignal(output->signal));
    return fail(error, "%s", *complaint ? complaint : "nvcc failed without a message");
}

/* In an empty folder, because the compiler's driver starts programs of its own. */
static bool ask_driver(const Plan *plan, GPtrArray *words, GCancellable *cancel, Output *output,
                       GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return false;
    g_auto(GStrv) argv = words_to_strv(words);
    g_auto(GStrv) environment = plan_environment(plan, scratch);
    return process_run(&(Command){(const char *const *)argv, scratch, environment}, cancel, output,
                       error);
}

static bool plan_nvcc(Plan *plan, const Recipe *recipe, bool keeps_functions, GCancellable *cancel,
                      GError **error)
{
    words_add_printf(plan->programs, "%s.profile", recipe->toolkit->compiler);
    g_autoptr(GPtrArray) plain = recipe_arguments(recipe);
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, plain->pdata[0]);
    for (unsigned i = 1; i < plain->len; i++)
        g_ptr_array_add(words, armour(plain->pdata[i], plain->pdata[i - 1]));
    if (keeps_functions)
        words_add_all(words, (char *[]){"--keep-device-functions", "-Xptxas=-c", NULL});
    words_add_all(words,
                  (char *[]){"--dryrun", "--keep", "--keep-dir", PLAN_SCRATCH, STAND_IN, NULL});
    words_add(words, "--output-file=" PLAN_SCRATCH "/" PLAN_CUBIN);
    g_auto(Output) output = {0};
    return ask_driver(plan, words, cancel, &output, error) &&
           (output.succeeded ? read_dry_run(plan, recipe, bytes_text(output.err), error)
                             : explain_refusal(recipe, &output, error));
}

/* The driver's arguments, with another mode in place of -c and then more words. */
static char **clang_step(const Recipe *recipe, const char *mode, const char *const *more)
{
    g_autoptr(GPtrArray) words = recipe_arguments(recipe);
    set_string((char **)&words->pdata[1], mode);
    words_add_all(words, (char *const *)more);
    return words_to_strv(words);
}

/* clang preprocesses and compiles by itself; only how it would call ptxas has to be asked. */
static bool plan_clang(Plan *plan, const Recipe *recipe, bool keeps_functions, GCancellable *cancel,
                       GError **error)
{
    words_add(plan->programs, recipe->clang);
    g_autofree char *root = toolkit_root(recipe->toolkit);
    g_ptr_array_add(plan->toolkit_includes, path_resolve("include", root));
    g_auto(GStrv) preprocess = clang_step(recipe, "-E", NULL);
    plan->preprocess = adapt_preprocess(preprocess, recipe);
    /* Its mode for preprocessed CUDA compiles for the host, so the text passes through once more.
     */
    plan->compile = clang_step(recipe, "-S",
                               WORDS("-nocudainc", "-undef", (PLAN_SCRATCH "/" PLAN_PREPROCESSED),
                                     "-o", (PLAN_SCRATCH "/" PLAN_PTX)));
    plan->warnings = g_strdup("");

    g_autoptr(GPtrArray) words = recipe_arguments(recipe);
    words_add_all(words,
                  (char *[]){"-###", "/dev/null", "-o", (PLAN_SCRATCH "/" PLAN_CUBIN), NULL});
    g_auto(Output) output = {0};
    if (!ask_driver(plan, words, cancel, &output, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(bytes_text(output.err), "\n", -1);
    for (char **line = lines; *line && output.succeeded; line++) {
        if (!after_prefix(*line, " \"") || !strstr(*line, "ptxas\" "))
            continue;
        g_autoptr(GPtrArray) step = words_new();
        g_auto(GStrv) parsed = words_parse(*line, NULL);
        for (char **word = parsed; word && *word; word++)
            words_add(step, g_str_has_suffix(*word, ".s") ? PLAN_SCRATCH "/" PLAN_PTX : *word);
        if (keeps_functions)
            words_add(step, "-c");
        plan->assemble = words_to_strv(step);
        words_add(plan->programs, plan->assemble[0]);
        return true;
    }
    const char *complaint = strstr(bytes_text(output.err), "error: ");
    return fail(error, "%s makes no GPU code: %s", path_name(recipe->clang),
                complaint ? complaint : bytes_text(output.err));
}

Plan *plan_new(const Recipe *recipe, bool keeps_functions, GCancellable *cancel, GError **error)
{
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->references = 1;
    plan->toolkit_includes = words_new();
    plan->programs = words_new();
    plan->environment = recipe_environment(recipe);
    g_autofree char *path = g_strdup(g_environ_getenv(plan->environment, "PATH"));
    set_variable(plan, "PATH", path);
    set_variable(plan, "LD_LIBRARY_PATH", g_getenv("LD_LIBRARY_PATH"));
    words_add(plan->programs, recipe->toolkit->compiler);
    return (recipe->clang ? plan_clang : plan_nvcc)(plan, recipe, keeps_functions, cancel, error)
               ? g_steal_pointer(&plan)
               : NULL;
}

Plan *plan_ref(Plan *plan)
{
    if (plan)
        g_atomic_int_inc(&plan->references);
    return plan;
}

void plan_unref(Plan *plan)
{
    if (!plan || !g_atomic_int_dec_and_test(&plan->references))
        return;
    g_strfreev(plan->environment);
    g_strfreev(plan->preprocess);
    g_strfreev(plan->compile);
    g_strfreev(plan->assemble);
    g_ptr_array_unref(plan->toolkit_includes);
    g_ptr_array_unref(plan->programs);
    g_free(plan->warnings);
    g_free(plan);
}

void plan_digest(const Plan *plan, Digest *digest)
{
    digest_add_words(digest, plan->compile);
    digest_add_words(digest, plan->assemble);
    for (unsigned i = 0; i < plan->programs->len; i++)
        digest_add_file(digest, plan->programs->pdata[i]);
}

GPtrArray *plan_command(char **command, const char *scratch)
{
    GPtrArray *words = words_new();
    for (; *command; command++)
        g_ptr_array_add(words,
                        **command ? replace_all(*command, PLAN_SCRATCH, scratch) : g_strdup(""));
    return words;
}

char **plan_environment(const Plan *plan, const char *scratch)
{
    char **environment = g_environ_setenv(g_strdupv(plan->environment), "TMPDIR", scratch, TRUE);
    return g_environ_setenv(environment, "LC_ALL", "C", TRUE);
}
