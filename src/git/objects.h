/* Trees, blobs and the index. */
#pragma once

#include "git/repository.h"

typedef struct {
    git_filemode_t mode;
    char id[]; /* for a folder of the index: INDEX_REVISION and its path */
} TreeEntry;

/* Name -> TreeEntry for a tree, a commit or a folder of the index. The repository keeps it. */
GHashTable *repository_list(Repository *repository, const char *id, GError **error);
GBytes *repository_read_blob(Repository *repository, const char *id, GError **error);
/* The entry at a path below a commit or the index, following no link; or the submodule that the
 * path leads into. NULL if there is none, or on an error. */
const TreeEntry *repository_find(Repository *repository, const char *id, const char *path,
                                 GError **error);
