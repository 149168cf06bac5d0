/* Where a build's files come from. NULL stands for the disk; a git revision is another tree.
 * Paths are always those of the working tree, so both sides of a comparison use the same ones. */
#pragma once

#include "base/error.h"

#include <gio/gio.h>

typedef struct Tree Tree;

struct Tree {
    char *root; /* files outside it are the disk's */
    char *name; /* for messages */
    /* As file_stamp, without the time. */
    char *(*stamp)(Tree *tree, const char *path);
    GBytes *(*read)(Tree *tree, const char *path, GError **error);
    /* Where it has a file of the working tree, which may have been moved since; or NULL. */
    char *(*locate)(Tree *tree, const char *path);
    /* An absolute path without links, or NULL if nothing is there. Optional: the disk's links. */
    char *(*resolve)(Tree *tree, const char *path);
    /* Adds the names that it has in a folder and the disk may lack. Optional. */
    void (*list)(Tree *tree, const char *folder, GPtrArray *names);
    /* Writes all its own files below a folder, which stands for the root. Optional. */
    bool (*copy)(Tree *tree, const char *folder, GCancellable *cancel, GError **error);
};

char *tree_stamp(Tree *tree, const char *path, gint64 *changed_at);
GBytes *tree_read(Tree *tree, const char *path, GError **error);
bool tree_has_file(Tree *tree, const char *path);
/* As path_resolve, for an absolute path. */
char *tree_resolve(Tree *tree, const char *path);
/* Every name that a folder may have; some may be repeated, or not be there. */
GPtrArray *tree_list(Tree *tree, const char *folder);
