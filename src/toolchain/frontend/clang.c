/* clang as the CUDA compiler, with the headers and ptxas of a toolkit. */
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/command.h"
#include "toolchain/planner/planner.h"

#include <string.h>

static void add_target_flags(GPtrArray *words, const Recipe *recipe)
{
    words_add_printf(words, "--cuda-gpu-arch=sm_%s", recipe->target.sass);
    /* One among the flags comes later, and so wins. */
    g_autofree char *root = toolkit_root(recipe->toolkit);
    words_add_printf(words, "--cuda-path=%s", root);
}

/* The driver's command line in a mode like -c, with the user's `flags` and then `more`. */
static char **arguments(const Recipe *recipe, const char *mode, const GPtrArray *flags,
                        const char *const *more)
{
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words, (char *[]){recipe->clang, (char *)mode, "--cuda-device-only",
                                    "-gline-directives-only", "-Xcuda-ptxas", "-v",
                                    "-Wno-unknown-cuda-version",
                                    "-Wno-unused-command-line-argument", NULL});
    add_target_flags(words, recipe);
    words_extend(words, flags);
    words_add_all(words, (char *[]){"-x", "cuda", NULL});
    words_add_all(words, (char *const *)more);
    return words_to_strv(words);
}

static bool is_for_preprocessor(const Flag *flag)
{
    if (!flag->name)
        return after_prefix(flag->words[0], "-Wp,");
    return word_in(flag->name, WORDS("-D", "-U", "-include", "-imacros", "-Xpreprocessor"));
}

/* Its mode for preprocessed CUDA compiles for the host, so the text passes through the preprocessor
 * once more, which must then define and include nothing. */
static char **compile_step(const Recipe *recipe)
{
    g_autoptr(GPtrArray) kept = words_new();
    FOR_EACH(const Flag, flag, recipe->flags.all)
        if (!is_for_preprocessor(flag))
            flags_add_words(kept, flag);
    return arguments(recipe, "-S", kept,
                     WORDS("-nocudainc", "-undef", (PLAN_SCRATCH "/" PLAN_PREPROCESSED), "-o",
                           (PLAN_SCRATCH "/" PLAN_PTX)));
}

/* clang takes these of nvcc's flags for a linker's, or for nothing, and says no word. */
static bool check_flags(const Recipe *recipe, GError **error)
{
    static const char *const counterparts[][2] = {{"-use_fast_math", "-ffast-math"},
                                                  {"-Xptxas", "-Xcuda-ptxas"},
                                                  {"-G", "--cuda-noopt-device-debug"}};
    FOR_EACH(const Flag, flag, recipe->flags.all)
        for (size_t j = 0; j < G_N_ELEMENTS(counterparts); j++)
            if (flag_is(flag, counterparts[j][0]))
                return fail(error, "%s is a flag of nvcc; clang has %s", flag->words[0],
                            counterparts[j][1]);
    return true;
}

/* clang reads these flags by itself, so they are in no command of the plan. */
static void add_configuration(Plan *plan, const char *path, unsigned depth)
{
    if (words_contain(plan->programs, path))
        return;
    words_add(plan->programs, path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(GStrv) words =
        flag_file_read(&(FlagFiles){.directory = folder}, path, SYNTAX_GNU, depth, NULL);
    for (char **word = words; word && *word; word++) {
        const char *name = **word == '@' ? *word + 1 : after_prefix(*word, "--config=");
        g_autofree char *nested = name ? path_normalise(name, folder) : NULL;
        if (nested)
            add_configuration(plan, nested, depth + 1);
    }
}

/* clang preprocesses and compiles by itself; only how it would call ptxas has to be asked. */
static bool make_plan(Plan *plan, const Recipe *recipe, bool keeps_functions, GCancellable *cancel,
                      GError **error)
{
    if (!check_flags(recipe, error))
        return false;
    words_add(plan->programs, recipe->clang);
    g_autofree char *root = toolkit_root(recipe->toolkit);
    g_ptr_array_add(plan->toolkit_includes, path_resolve("include", root));
    g_autofree char *libdevice = g_build_filename(root, "nvvm", "libdevice", NULL);
    plan_add_libdevice(plan, libdevice);
    g_auto(GStrv) preprocess = arguments(recipe, "-E", recipe->flags.words, NULL);
    plan->preprocess = adapt_preprocess(preprocess, recipe);
    plan->compile = compile_step(recipe);
    plan->warnings = g_strdup("");

    g_auto(GStrv) words =
        arguments(recipe, "-c", recipe->flags.words,
                  WORDS("-###", "/dev/null", "-o", (PLAN_SCRATCH "/" PLAN_CUBIN)));
    g_auto(Output) output = {0};
    if (!plan_ask_driver(plan, words, cancel, &output, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(bytes_text(output.err), "\n", -1);
    for (char **line = lines; *line && output.succeeded; line++) {
        const char *configuration = after_prefix(*line, "Configuration file: ");
        if (configuration)
            add_configuration(plan, configuration, 0);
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

static char *command(const Recipe *recipe)
{
    g_auto(GStrv) words = arguments(recipe, "-c", recipe->flags.words, WORDS(recipe->unit));
    return words_quote(words);
}

static char *toolkit_name(const Recipe *recipe)
{
    return g_strdup_printf("clang, CUDA %s", recipe->toolkit->version);
}

static void add_program_flags(GPtrArray *words, const Recipe *recipe, ProgramNeeds needs)
{
    words_add_all(words, (char *[]){recipe->clang, "-Wno-unknown-cuda-version", NULL});
    words_add(words, needs.debugging ? "--cuda-noopt-device-debug" : "-gline-directives-only");
    add_target_flags(words, recipe);
}

const FrontEnd front_end_clang = {.compiles_source = true,
                                  .takes_precompiled_headers = true,
                                  .command = command,
                                  .toolkit_name = toolkit_name,
                                  .compiler_name = recipe_nvcc_path,
                                  .plan = make_plan,
                                  .add_program_flags = add_program_flags,
                                  .program_libraries =
                                      WORDS("-lcudart_static", "-ldl", "-lrt", "-pthread")};
