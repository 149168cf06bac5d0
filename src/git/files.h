/* All the files of a commit or the index, and a copy of them. */
#pragma once

#include "base/tree.h"
#include "git/repository.h"

typedef struct {
    char *path; /* absolute */
    git_filemode_t mode;
    char *link; /* the target, if it is a link */
} TrackedFile;

/* An array of TrackedFile, by path, with those of the submodules that are checked out. */
GArray *repository_files(Repository *repository, const char *id, GError **error);

/* Writes the files as `tree` has them, which may be the disk, with `folder` in the place of `root`.
 * One that the tree lacks is left out. */
bool files_copy(const GArray *files, Tree *tree, const char *root, const char *folder,
                GCancellable *cancel, GError **error);
