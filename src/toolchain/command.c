#include "toolchain/command.h"

#include "base/file.h"
#include "base/words.h"

static void add_nvcc_options(GPtrArray *words, const Recipe *recipe)
{
    const Target *target = &recipe->target;
    words_add_all(words,
                  (char *[]){recipe->server ? "nvcc" : recipe->toolkit->compiler, "-cubin", NULL});
    if (g_str_equal(target->ptx, target->sass))
        words_add_printf(words, "-arch=sm_%s", target->sass);
    else
        words_add_printf(words, "-gencode=arch=compute_%s,code=sm_%s", target->ptx, target->sass);
    if (!recipe->flags.debug)
        words_add(words, "-lineinfo");
    words_add(words, "-Xptxas=-v");
}

static void add_clang_options(GPtrArray *words, const Recipe *recipe)
{
    words_add_all(words,
                  (char *[]){recipe->clang, "-c", "--cuda-device-only", "-gline-directives-only",
                             "-Xcuda-ptxas", "-v", "-Wno-unknown-cuda-version",
                             "-Wno-unused-command-line-argument", NULL});
    words_add_printf(words, "--cuda-gpu-arch=sm_%s", recipe->target.sass);
    /* One among the flags comes later, and so wins. */
    g_autofree char *root = toolkit_root(recipe->toolkit);
    words_add_printf(words, "--cuda-path=%s", root);
}

GPtrArray *recipe_arguments(const Recipe *recipe)
{
    GPtrArray *words = words_new();
    (recipe->clang ? add_clang_options : add_nvcc_options)(words, recipe);
    for (unsigned i = 0; i < recipe->flags.words->len; i++)
        words_add(words, recipe->flags.words->pdata[i]);
    words_add_all(words, (char *[]){"-x", recipe->clang ? "cuda" : "cu", NULL});
    return words;
}

char *recipe_command(const Recipe *recipe)
{
    if (recipe->build)
        return g_strdup(recipe->build);
    if (recipe->artifact)
        return words_quote((char *[]){"cuobjdump", "-sass", recipe->artifact, NULL});
    g_autoptr(GPtrArray) words = recipe_arguments(recipe);
    words_add(words, recipe->unit);
    g_auto(GStrv) argv = words_to_strv(words);
    return words_quote(argv);
}

char **recipe_environment(const Recipe *recipe)
{
    /* These are among the recipe's flags already. */
    char **environment = g_environ_unsetenv(
        g_environ_unsetenv(g_get_environ(), "NVCC_PREPEND_FLAGS"), "NVCC_APPEND_FLAGS");
    /* With these, gcc writes a file of dependencies. */
    environment = g_environ_unsetenv(environment, "DEPENDENCIES_OUTPUT");
    environment = g_environ_unsetenv(environment, "SUNPRO_DEPENDENCIES");
    /* nvcc runs a gcc that lies beside it, as conda's does, but asks the one on PATH for its
     * version. */
    g_autofree char *folder = g_path_get_dirname(recipe->toolkit->compiler);
    g_autofree char *profile = g_build_filename(folder, "nvcc.profile", NULL),
                    *own_gcc = g_build_filename(folder, "gcc", NULL);
    g_autofree char *path = g_strjoin(":", folder, g_getenv("PATH"), NULL);
    bool has_own_gcc =
        !recipe->clang && g_file_test(profile, G_FILE_TEST_EXISTS) && file_is_program(own_gcc);
    return has_own_gcc ? g_environ_setenv(environment, "PATH", path, TRUE) : environment;
}

char *recipe_appendix(const Recipe *recipe)
{
    GString *text = g_string_new("");
    for (unsigned i = 0; recipe->instances && recipe->instances[i]; i++)
        g_string_append_printf(text, "auto *cupane_instance_%u = &%s;\n", i, recipe->instances[i]);
    return g_string_free(text, FALSE);
}

void recipe_digest(const Recipe *recipe, Digest *digest)
{
    g_autofree char *command = recipe_command(recipe);
    g_autofree char *appendix = recipe_appendix(recipe);
    digest_add_words(digest, (char *[]){command, appendix, recipe->directory, NULL});
    for (unsigned i = 0; i < recipe->flags.targets->len; i++)
        digest_add_text(digest, g_array_index(recipe->flags.targets, Target, i).ptx);
}

char *recipe_toolkit_name(const Recipe *recipe)
{
    if (recipe->server)
        return g_strdup_printf("%s on %s", recipe->server->name, recipe->server->host);
    return g_strdup_printf("%sCUDA %s", recipe->clang ? "clang, " : "", recipe->toolkit->version);
}
