/* The files of a revision that a source appears to include, found without preprocessing, and
 * those that its flags come from. */
#pragma once

#include "git/revision.h"
#include "toolchain/recipe.h"

typedef struct Reach Reach;

/* `recipe` is the working tree's. Borrows the request and the repository. */
Reach *reach_new(const Request *request, Recipe *recipe, const Repository *repository,
                 GError **error);
void reach_free(Reach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reach, reach_free)

/* A hash of those files' names and contents: it changes with any commit that touches one. */
uint64_t reach_version(Reach *reach, Revision *revision, const char *unit);
