/* The programs that nvcc would run for a recipe. cupane runs them itself, because nvcc hands file
 * names to a shell, tells nothing of its progress and starts from nothing every time. */
#pragma once

#include "base/digest.h"
#include "toolchain/recipe.h"

/* In a plan's commands, the folder for intermediate files, and the files in it. */
#define PLAN_SCRATCH "/@scratch@"
#define PLAN_PREPROCESSED "unit.cpp1.ii"
#define PLAN_PTX "unit.ptx"
#define PLAN_CUBIN "unit.cubin"

/* Immutable. */
struct Plan {
    char **environment;
    char **preprocess; /* takes the source as one more word, and writes to standard output */
    char **compile;
    char **assemble;
    GPtrArray *toolkit_includes; /* folders */
    GPtrArray *programs;         /* every file of the toolchain that the result depends on */
    char *warnings;              /* nvcc's own */
};

/* With `keeps_functions`, device functions that nothing calls are compiled too. */
Plan *plan_new(const Recipe *recipe, bool keeps_functions, GCancellable *cancel, GError **error);
DECLARE_SHARED(Plan, plan)

/* Adds its commands, and the present state of its programs. */
void plan_digest(const Plan *plan, Digest *digest);
/* One of the commands, for use in `scratch`. */
GPtrArray *plan_command(char **command, const char *scratch);
/* Its environment, with temporary files kept in `scratch` and messages in English. */
char **plan_environment(const Plan *plan, const char *scratch);

/* The value of the flag at `words[0]` if it names a header or a folder of headers, else NULL.
 * In a plan, such a value is a word of its own, and a folder is absolute; links are not followed
 * yet. */
const char *plan_include_value(char *const *words, bool *is_folder);
