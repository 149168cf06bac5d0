/* A bounded search for files below a folder. */
#pragma once

#include "base/error.h"

/* The files below a folder that `wanted` accepts, as sorted relative paths. Hidden folders and
 * links to folders are not entered. The search is breadth-first and gives up after
 * 200,000 names, so that a home folder on NFS does not take minutes. */
GPtrArray *walk_files(const char *folder, bool (*wanted)(const char *name), GCancellable *cancel);
