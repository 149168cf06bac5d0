/* nvcc, here or on a server. Its plan comes from what --dryrun prints. */
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/command.h"
#include "toolchain/locate.h"
#include "toolchain/planner/planner.h"

#include <string.h>

#define ARMOUR "@cupane"
#define STEP_MARK "#$ "

/* The compiler and its flags, without input and output. */
static GPtrArray *arguments(const Recipe *recipe)
{
    const Target *target = &recipe->target;
    GPtrArray *words = words_new();
    words_add(words, recipe->server ? "nvcc" : recipe->toolkit->compiler);
    words_add(words, "-cubin");
    if (g_str_equal(target->ptx, target->sass))
        words_add_printf(words, "-arch=sm_%s", target->sass);
    else
        g_ptr_array_add(words, target_gencode(target));
    if (!recipe->flags.debug)
        words_add(words, "-lineinfo");
    words_add(words, "-Xptxas=-v");
    words_extend(words, recipe->flags.words);
    words_add_all(words, (char *[]){"-x", "cu", NULL});
    return words;
}

/* Even a dry run passes flags to a shell, to probe the host compiler. So nvcc sees no character
 * that a shell would act on. In macros and forwarded flags nvcc itself gives quotes a meaning. */
static char *armour(const char *word, const char *previous)
{
    bool keeps_quotes = nvcc_keeps_quotes(word, previous);
    GString *result = g_string_new("");
    for (const char *at = word; *at; at++) {
        if (strchr("$`;&|<>()*?#~\n", *at) || (!keeps_quotes && strchr("\"\\'", *at)))
            g_string_append_printf(result, ARMOUR "%03o", *at);
        else
            g_string_append_c(result, *at);
    }
    return g_string_free(result, FALSE);
}

static char *unarmour(const char *word)
{
    g_autofree char *literal = replace_all(word, "\\", "\\\\");
    g_autofree char *escaped = replace_all(literal, ARMOUR, "\\");
    return g_strcompress(escaped);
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
    g_autoptr(GPtrArray) folders = path_list_split(g_environ_getenv(plan->environment, "PATH"));
    FOR_EACH(const char, folder, folders) {
        g_autofree char *program = g_build_filename(folder, word, NULL);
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
    if (g_str_equal(name, "rm"))
        return true;
    char ***step = NULL;
    if (g_str_equal(name, "cicc"))
        step = &plan->compile;
    else if (g_str_equal(name, "ptxas"))
        step = &plan->assemble;
    else if (word_in("-E", (const char *const *)words))
        step = &plan->preprocess;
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
        if (g_str_equal(*word, PLAN_STAND_IN))
            set_string(word, recipe->unit);
    *step = g_steal_pointer(&words);
    return true;
}

static char *messages_in(const char *dry_run)
{
    g_autoptr(GString) said = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(dry_run, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line && !after_prefix(*line, STEP_MARK))
            g_string_append_printf(said, "%s\n", *line);
    return unarmour(said->str);
}

static bool read_dry_run(Plan *plan, const Recipe *recipe, const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **each = lines; *each; each++) {
        const char *line = after_prefix(*each, STEP_MARK);
        if (!line)
            continue;
        size_t name_length = strspn(line, G_CSET_A_2_Z "_");
        if (name_length && line[name_length] == '=') {
            g_autofree char *name = g_strndup(line, name_length);
            const char *value = line + name_length + 1;
            plan_set_variable(plan, name, value);
            if (g_str_has_suffix(name, "INCLUDES"))
                add_toolkit_includes(plan, value);
            if (g_str_equal(name, "NVVMIR_LIBRARY_DIR"))
                plan_add_libdevice(plan, value);
        } else if (!add_step(plan, recipe, line, error)) {
            return false;
        }
    }
    plan->warnings = messages_in(text);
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
    g_autofree char *complaint = g_strchomp(messages_in(bytes_text(output->err)));

    g_auto(GStrv) names = toolkit_architectures(recipe->toolkit);
    g_autofree char *name = target_name(&recipe->target);
    if (*names && !word_in(name, (const char *const *)names)) {
        g_autofree char *list = g_strjoinv(" ", names);
        g_autofree char *other = find_toolkit_with(name);
        g_autofree char *option = g_strjoin(" ", "--cuda", other, NULL);
        return fail(error, "CUDA %s has no %s; choose another toolkit with %s, or one of: %s",
                    recipe->toolkit->version, name, option, list);
    }
    if (strstr(complaint, "host compiler properties"))
        return fail(error,
                    "%s\nnvcc needs a working g++; install one, or name one with -- -ccbin PATH",
                    complaint);
    if (output->signal)
        return fail(error, "nvcc crashed: %s", g_strsignal(output->signal));
    return fail(error, "%s", *complaint ? complaint : "nvcc failed without a message");
}

static bool make_plan(Plan *plan, const Recipe *recipe, bool keeps_functions, GCancellable *cancel,
                      GError **error)
{
    words_add_printf(plan->programs, "%s.profile", recipe->toolkit->compiler);
    g_autoptr(GPtrArray) plain = arguments(recipe);
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, plain->pdata[0]);
    for (unsigned i = 1; i < plain->len; i++)
        g_ptr_array_add(words, armour(plain->pdata[i], plain->pdata[i - 1]));
    if (keeps_functions)
        words_add_all(words, (char *[]){"--keep-device-functions", "-Xptxas=-c", NULL});
    words_add_all(
        words, (char *[]){"--dryrun", "--keep", "--keep-dir", PLAN_SCRATCH, PLAN_STAND_IN, NULL});
    words_add(words, "--output-file=" PLAN_SCRATCH "/" PLAN_CUBIN);
    g_auto(GStrv) argv = words_to_strv(words);
    g_auto(Output) output = {0};
    if (!plan_ask_driver(plan, argv, cancel, &output, error))
        return false;
    if (!output.succeeded)
        return explain_refusal(recipe, &output, error);
    return read_dry_run(plan, recipe, bytes_text(output.err), error);
}

static char *command(const Recipe *recipe)
{
    g_autoptr(GPtrArray) words = arguments(recipe);
    words_add(words, recipe->unit);
    return words_to_shell(words);
}

static void add_program_flags(GPtrArray *words, const Recipe *recipe, ProgramNeeds needs)
{
    const char *ptx = recipe->target.ptx;
    words_add(words, recipe->toolkit->compiler);
    g_ptr_array_add(words, target_gencode(&recipe->target));
    if (needs.ptx)
        words_add_printf(words, "-gencode=arch=compute_%s,code=compute_%s", ptx, ptx);
    if (!recipe->flags.debug)
        words_add(words, needs.debugging ? "-G" : "-lineinfo");
}

const FrontEnd front_end_nvcc = {.compiles_source = true,
                                 .is_nvcc = true,
                                 .can_be_warmed = true,
                                 .command = command,
                                 .toolkit_name = recipe_cuda_name,
                                 .compiler_name = recipe_nvcc_path,
                                 .plan = make_plan,
                                 .add_program_flags = add_program_flags};

static char *server_name(const Recipe *recipe)
{
    return g_strdup_printf("%s on %s", recipe->server->name, recipe->server->host);
}

static const char *server_compiler_id(const Recipe *recipe)
{
    return recipe->server->id;
}

const FrontEnd front_end_server = {.compiles_source = true,
                                   .is_remote = true,
                                   .is_nvcc = true,
                                   .command = command,
                                   .toolkit_name = server_name,
                                   .compiler_name = server_compiler_id};
