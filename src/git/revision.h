/* A commit, or the index, as a tree to build from. Its links and submodules are followed within
 * it. A file that it lacks, and that git does not track today, is lent by the working tree. */
#pragma once

#include "base/tree.h"
#include "git/checkout.h"

typedef struct {
    Tree tree;
    Repository *repository;
    char *id;
    GError *error;         /* the first object that could not be read: no result may be trusted */
    char *warning;         /* a submodule that is not checked out was taken as empty */
    GHashTable *namesakes; /* the paths of its files, by a name that was asked for */
    Checkout checkout;
    GMutex lock; /* the tree may be read from several threads */
} Revision;

/* Borrows the repository. */
Revision *revision_new(Repository *repository, const char *id, const char *name);
void revision_free(Revision *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Revision, revision_free)

/* Whether a file inside the repository comes from the working tree. */
bool revision_borrows(Revision *revision, const char *path);
/* The id of a file that the revision has itself, or NULL. */
const char *revision_file_id(Revision *revision, const char *path);
