/* Triton, run by the user's own Python. */
#include "base/words.h"
#include "toolchain/recipe.h"

static char *command(const Recipe *recipe)
{
    return words_quote((char *[]){recipe->python, recipe->unit, NULL});
}

static char *toolkit_name(const Recipe *recipe)
{
    return g_strjoin(" ", "Triton", recipe->triton_version, NULL);
}

static const char *compiler_name(const Recipe *recipe)
{
    return recipe->python;
}

const FrontEnd front_end_triton = {.compiles_source = true,
                                   .command = command,
                                   .toolkit_name = toolkit_name,
                                   .compiler_name = compiler_name};
