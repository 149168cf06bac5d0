#include "toolchain/command.h"

#include "base/file.h"
#include "base/words.h"

char *recipe_command(const Recipe *recipe)
{
    return recipe->front_end->command(recipe);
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
    bool has_own_gcc = recipe->front_end->is_nvcc && g_file_test(profile, G_FILE_TEST_EXISTS) &&
                       file_is_program(own_gcc);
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
    return recipe->front_end->toolkit_name(recipe);
}

char *recipe_cuda_name(const Recipe *recipe)
{
    return g_strdup_printf("CUDA %s", recipe->toolkit->version);
}

const char *recipe_nvcc_path(const Recipe *recipe)
{
    return recipe->toolkit->compiler ? recipe->toolkit->compiler : "no nvcc";
}

/* Code that is built already, or that the user's own command builds, has no other words. */
static char *dump_command(const Recipe *recipe)
{
    return words_quote((char *[]){"cuobjdump", "-sass", recipe->artifact, NULL});
}

const FrontEnd front_end_built = {
    .command = dump_command, .toolkit_name = recipe_cuda_name, .compiler_name = recipe_nvcc_path};

static char *own_command(const Recipe *recipe)
{
    return g_strdup(recipe->build);
}

const FrontEnd front_end_own_command = {.runs_own_command = true,
                                        .command = own_command,
                                        .toolkit_name = recipe_cuda_name,
                                        .compiler_name = recipe_nvcc_path};
