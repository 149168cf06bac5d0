/* A request with everything looked up: which compiler, which flags, which architecture. */
#pragma once

#include "toolchain/flags.h"
#include "toolchain/request.h"
#include "toolchain/toolkit.h"

typedef enum {
    ARCH_CHOSEN,
    ARCH_FROM_FLAGS,
    ARCH_FROM_SETTINGS,
    ARCH_FROM_GPU,
    ARCH_DEFAULT
} ArchOrigin;

typedef struct {
    char *origin;
    char **words;
} FlagGroup;

/* Immutable. */
typedef struct {
    int references;
    const Toolkit *toolkit;
    char *unit;        /* the file handed to the compiler */
    char *directory;   /* where the compiler runs */
    GPtrArray *groups; /* FlagGroup, in the order they apply */
    Flags flags;
    Target target;
    ArchOrigin arch_origin;
    bool no_cache;
} Recipe;

Recipe *recipe_new(const Request *request, GError **error);
Recipe *recipe_ref(Recipe *recipe);
void recipe_unref(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_unref)

/* The compiler and its flags, without input and output. */
GPtrArray *recipe_arguments(const Recipe *recipe);
/* A shell command that makes the same cubin. */
char *recipe_command(const Recipe *recipe);
/* A word or two, like "local GPU"; NULL for an architecture that the user chose. */
const char *arch_origin_name(ArchOrigin origin);
