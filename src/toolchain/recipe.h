/* A request with everything looked up: which compiler, which flags, which architecture. */
#pragma once

#include "toolchain/flags/flags.h"
#include "toolchain/frontend/frontend.h"
#include "toolchain/project/snapshot.h"
#include "toolchain/request.h"
#include "toolchain/server.h"
#include "toolchain/toolkit.h"

typedef enum {
    ARCH_CHOSEN,
    ARCH_FROM_FLAGS,
    ARCH_FROM_SETTINGS,
    ARCH_FROM_GPU,
    ARCH_FROM_SLURM,
    ARCH_FROM_LAUNCH,
    ARCH_DEFAULT,
    ARCH_FROM_FILE,
} ArchOrigin;

typedef struct {
    char *origin;
    char **words;
} FlagGroup;

/* Immutable once the build has shown it to anyone. */
struct Recipe {
    const FrontEnd *front_end;
    const Toolkit *toolkit;
    const ServerCompiler
        *server;          /* the compiler, where it is a server's; the toolkit then only reads */
    char *clang;          /* the compiler, where it is not the toolkit's nvcc */
    char *python;         /* for Triton */
    char *triton_version; /* once it has been run */
    char *unit;           /* the file handed to the compiler */
    char **instances;     /* template kernels to instantiate after it */
    char *directory;      /* where the compiler runs */
    GPtrArray *groups;    /* FlagGroup, in the order they apply */
    Flags flags;
    Target target;
    ArchOrigin arch_origin;
    bool can_choose_any_target; /* false where the code is assembled already */
    bool no_cache;

    char *artifact;      /* code that is built already, or by `build`; then there is no unit */
    char *build;         /* a shell command */
    char *database;      /* that the flags came from, or NULL */
    GPtrArray *entries;  /* the outputs of the database's entries for the unit */
    unsigned entry;      /* the one in use */
    GPtrArray *settings; /* the files that this was read from, and absent ones that would be */
    GPtrArray *notes;    /* what the user should know of it */
};

/* What only the user can settle. */
typedef struct {
    enum { ASK_NOTHING, ASK_UNIT, ASK_TRUST } kind;
    char *source;     /* the file that would run programs */
    GPtrArray *items; /* what it would run; or the sources that include the header */
} Question;

void question_clear(Question *question);

/* Meanwhile `cancel` is the thread's current cancellable, which every query of a tool heeds. */
Recipe *recipe_new(const Request *request, Tree *tree, GCancellable *cancel, GError **error);
/* The same, leaving in the snapshot what was looked at, even if it fails. `question` (optional) is
 * filled in if that is why it fails. */
Recipe *recipe_resolve(const Request *request, Snapshot *snapshot, GCancellable *cancel,
                       Question *question, GError **error);
/* Entry: every CUDA entry of the recipe's database, as `tree` has it; NULL if there is none. */
GPtrArray *recipe_database_entries(const Recipe *recipe, Tree *tree);
/* The database that the request would take its flags from today, with links resolved; or NULL. */
char *recipe_find_database(const Request *request);
DECLARE_SHARED(Recipe, recipe)
