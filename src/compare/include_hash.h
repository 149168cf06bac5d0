/* The files of a revision that a source appears to include, found without preprocessing, and
 * those that its flags come from. */
#pragma once

#include "git/revision.h"
#include "toolchain/recipe.h"

typedef struct IncludeHash IncludeHash;

/* `recipe` is the working tree's. Borrows the request and the repository. */
IncludeHash *include_hash_new(const Request *request, Recipe *recipe, const Repository *repository,
                              GError **error);
void include_hash_free(IncludeHash *hasher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IncludeHash, include_hash_free)

/* A hash of those files' names and contents: it changes with any commit that touches one. */
uint64_t include_hash_version(IncludeHash *hasher, Revision *revision, const char *unit);
