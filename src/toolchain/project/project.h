/* The project around a file, and its settings file. */
#pragma once

#include "toolchain/project/snapshot.h"

#define PROJECT_FILE_NAME ".cupane"

/* The file's folder and those above it, up to the top of its repository or the home folder. */
GPtrArray *project_folders_above(const char *file);
/* The top of its repository, else the folder with its settings file, else its own folder. */
char *project_root(const char *file);
/* The project's files whose path ends in `name`, as #include would write it: absolute paths. */
GPtrArray *project_find_header(const char *file, const char *name);

/* Paths are absolute. Any member may be NULL. */
typedef struct {
    char *path, *folder;
    char **flags;
    char *arch, *cuda, *compiler, *database;
    char *build, *artifact;
    char **notes; /* of lines that have no effect */
} Project;

/* Empty where there is no settings file. */
Project *project_load(const char *file, Snapshot *snapshot, GError **error);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)
