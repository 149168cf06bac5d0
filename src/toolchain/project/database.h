/* compile_commands.json */
#pragma once

#include "toolchain/project/driver.h"
#include "toolchain/project/index.h"

#define DATABASE_NAME "compile_commands.json"

typedef struct {
    char *file, *directory; /* absolute */
    char *output;           /* as written; may be "" */
    Driver driver;
    char *compiler;   /* as written; NULL unless it is nvcc, clang or nvc++ */
    char **flags;     /* without launchers and the compiler; a wrapper's are turned into nvcc's */
    char **variables; /* NAME=VALUE, as set before the compiler */
    char *made_at;    /* where the database takes the project to be, if that is not where it is */
} Entry;

/* The databases beside a file and above it, nearest first; or the one that `named` (a file or its
 * folder) stands for. */
GPtrArray *database_find(const char *file, const char *named, Snapshot *snapshot, GError **error);

/* An array of Entry: those that compile CUDA, for one file or, with NULL, for all. */
GPtrArray *database_entries(const char *path, Snapshot *snapshot, const char *file, GError **error);
