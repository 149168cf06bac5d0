/* Read-only access to a git repository: through libgit2, and through the git program wherever
 * libgit2 cannot read it (partial and shallow clones, SHA-256, newer index formats,
 * replaced commits).
 * Object ids are hexadecimal. A repository belongs to one thread at a time. */
#pragma once

#include "git/library.h"

/* In place of a revision or a commit's id. */
#define INDEX_REVISION ":"

typedef struct {
    char *root;             /* of the working tree, with links resolved */
    git_repository *handle; /* NULL where only the program will do */
    GCancellable *cancel;
    GHashTable *trees;      /* id -> listing; see objects.h */
    GHashTable *index;      /* folder -> listing, once read */
    GHashTable *submodules; /* path -> Repository */
} Repository;

/* The repository around a path, which need not exist. */
Repository *repository_open(const char *path, GCancellable *cancel, GError **error);
void repository_free(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_free)

/* The repository checked out at `path`, which stays its parent's; NULL if there is none. */
Repository *repository_submodule(Repository *repository, const char *path);

/* The commit that anything git accepts stands for. "A...B" is their merge base. */
char *repository_resolve(Repository *repository, const char *revision, GError **error);
/* The path of git's "index" or "config". */
char *repository_own_file(const Repository *repository, const char *name);
/* Branches, tags and the stash. */
GPtrArray *repository_references(Repository *repository);

/* With the attributes of a commit, or for NULL and the index those of the working tree. */
GBytes *repository_run_git(const Repository *repository, const char *commit,
                           const char *const *arguments, GError **error);
/* The same, split at each NUL. */
GPtrArray *repository_ask_git(const Repository *repository, const char *commit,
                              const char *const *arguments, GError **error);
