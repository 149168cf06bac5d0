/* One way from a file to its code. A recipe is given one when it is made, and other code asks that
 * what it can do, never which it is. Each has a row in pipeline/build.c too, for its build. */
#pragma once

#include "base/error.h"

typedef struct Recipe Recipe;
typedef struct Plan Plan;

/* What a whole program is to hold besides its SASS. */
typedef struct {
    bool ptx, debugging;
} ProgramNeeds;

typedef struct {
    bool compiles_source;  /* the recipe has a unit, and no artifact */
    bool is_remote;        /* a server compiles and runs it, and nothing is cached */
    bool runs_own_command; /* on every build */
    bool is_nvcc;          /* takes nvcc's flags, and hands its words to a shell */
    bool can_be_warmed;    /* its compiler can be started before the source is saved */
    bool takes_precompiled_headers;

    /* For people: a shell command that makes the same cubin, or shows the same code. */
    char *(*command)(const Recipe *recipe);
    char *(*toolkit_name)(const Recipe *recipe);
    const char *(*compiler_name)(const Recipe *recipe);

    /* The rest is only for one that compiles source on this machine. */
    bool (*plan)(Plan *plan, const Recipe *recipe, bool keeps_functions, GCancellable *cancel,
                 GError **error);
    /* The compiler, and the flags that come before the user's. */
    void (*add_program_flags)(GPtrArray *words, const Recipe *recipe, ProgramNeeds needs);
    const char *const *program_libraries; /* may be NULL */
} FrontEnd;

extern const FrontEnd front_end_nvcc, front_end_server, front_end_clang, front_end_built,
    front_end_own_command, front_end_triton;
