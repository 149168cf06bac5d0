/* Code that is built already, or that the user's own command builds. */
#include "base/words.h"
#include "toolchain/command.h"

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
