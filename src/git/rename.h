/* Follows a file that was moved. Paths are relative to the repository's root. */
#pragma once

#include "git/repository.h"

/* What `path` in the commit `after` was called in the commit `before`, or NULL if it is new. */
char *rename_between(Repository *repository, const char *before, const char *after,
                     const char *path);
/* What a file of the working tree is called in a commit or the index, or NULL. */
char *rename_follow(Repository *repository, const char *id, const char *path);
