/* Configures a copy of a CMake project in scratch, with the settings of the user's build folder. */
#pragma once

#include "git/files.h"

#define CMAKE_CACHE_NAME "CMakeCache.txt"

typedef struct {
    const char *root;         /* of the repository */
    const char *build_folder; /* the user's, which is only read */
    const GArray *files;      /* TrackedFile */
    Tree *tree;               /* that has them; NULL for the disk */
} CMakeProject;

/* Returns the database, flag files, headers and sources that CMake wrote, as GBytes by the paths
 * that they would have in the user's build folder. The cache remembers them. */
GHashTable *cmake_configure(const CMakeProject *project, bool no_cache, GCancellable *cancel,
                            GError **error);
