/* compile_commands.json */
#pragma once

#include "base/error.h"

typedef struct {
    char *file, *directory; /* absolute */
    char *output;           /* as written; may be "" */
    char *compiler;         /* as written; NULL unless it is nvcc or clang */
    char **flags;           /* without launchers and the compiler */
    bool is_portable; /* it does not spell out where the project is, as a generated one does */
} Entry;

typedef struct {
    char *path;
    GBytes *content;
} Database;

/* The databases beside a file and above it, nearest first; or the one that `named` (a file or its
 * folder) stands for. */
GPtrArray *database_find(const char *file, const char *named, GError **error);
Database *database_open(const char *path, GError **error);
void database_free(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_free)

/* An array of Entry: those that compile CUDA, for one file or, with NULL, for all. */
GPtrArray *database_entries(const Database *database, const char *file, GError **error);
