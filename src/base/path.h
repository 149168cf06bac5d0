/* File names: normalising, resolving, matching and taking them apart. */
#pragma once

#include "base/error.h"

/* Starts a relative path at `directory`, or at the current one if that is NULL. The spelling stays.
 */
char *path_absolute(const char *path, const char *directory);
/* Removes `.`, `..` and doubled slashes from an absolute path, without asking the disk. */
char *path_tidy(const char *absolute);
/* Both in one. Links are kept unless a `..` leaves through them. */
char *path_normalise(const char *path, const char *directory);
/* The same with every link resolved, as far as the path exists. */
char *path_resolve(const char *path, const char *directory);
/* Resolves the folders and keeps the last component: a linked source finds its headers beside
 * the link. */
char *path_resolve_folders(const char *path, const char *directory);

/* What matches a shell pattern below a folder, whose own name is no pattern; in version order,
 * highest first. */
GPtrArray *path_glob(const char *folder, const char *pattern);
/* The two as one shell pattern. */
char *path_pattern(const char *folder, const char *pattern);
/* A string that changes whenever a shell pattern's matches do. */
char *path_pattern_stamp(const char *pattern);

/* The absolute folders in a list like PATH's, which may be NULL. A relative one would lead to a
 * cloned repository's programs. */
GPtrArray *path_list_split(const char *list);

/* The part of `path` below `directory` ("" for the directory itself), or NULL. */
const char *path_below(const char *path, const char *directory);
const char *path_name(const char *path);
/* From the last dot of the name on, or "". */
const char *path_extension(const char *path);
/* The name without its extension. */
char *path_stem(const char *path);
/* Relative to the current directory where it lies below it. */
const char *path_for_display(const char *path);
