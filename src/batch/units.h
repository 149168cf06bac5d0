/* The units that paths stand for. */
#pragma once

#include "compare/target.h"

/* Absolute paths, in order. A file stands for itself. A folder stands for the CUDA units of the
 * compile database that lie in it, or else for its .cu files. Without `paths`, it is the whole
 * project around the current folder. `sides` (optional) add the units that only they have. */
GPtrArray *units_find(const Request *request, char *const *paths, const TargetTree *sides,
                      GCancellable *cancel, GError **error);

/* A path in the place of a file, for looking up the settings and the database of a folder. */
char *units_anchor(char *const *paths);
