/* A recipe in the compiler's own words. */
#pragma once

#include "base/digest.h"
#include "toolchain/recipe.h"

/* A shell command that makes the same cubin, or shows the same code. */
char *recipe_command(const Recipe *recipe);
/* Ours, as the compiler is to have it. */
char **recipe_environment(const Recipe *recipe);
/* Source that follows the unit, to instantiate templates; may be "". */
char *recipe_appendix(const Recipe *recipe);
/* Adds all of a recipe that can change the code. */
void recipe_digest(const Recipe *recipe, Digest *digest);
/* "CUDA 13.0", or "clang, CUDA 12.4". */
char *recipe_toolkit_name(const Recipe *recipe);

/* The toolkit_name and compiler_name that most front ends have. */
char *recipe_cuda_name(const Recipe *recipe);
const char *recipe_nvcc_path(const Recipe *recipe);
