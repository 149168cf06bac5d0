/* The files that settle how a source is compiled: .cupane, databases and flag files. It is a
 * tree that reads each only once, so that the flags that run are those that were judged, and it
 * lists every place that was looked at, so that a change there can be noticed. */
#pragma once

#include "base/tree.h"

typedef struct {
    char *path;      /* as spelt; it need not exist */
    char *stamp;     /* on disk, before it was read; NULL if absent */
    bool is_pattern; /* a shell pattern: only what it matches matters */
    GBytes *content; /* once read */
} Place;

typedef struct {
    Tree tree;
    Tree *source;      /* NULL for the disk */
    GPtrArray *places; /* Place, in the order of the first look */
} Snapshot;

Snapshot *snapshot_new(Tree *source);
void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* As path_glob, on the disk. */
GPtrArray *snapshot_glob(Snapshot *snapshot, const char *folder, const char *pattern);
/* What a file of the working tree was called in the revision; NULL unless that is another name. */
char *snapshot_former_name(Snapshot *snapshot, const char *path);
/* Whether a file comes from the disk, as one that git does not track does. */
bool snapshot_is_from_disk(Snapshot *snapshot, const char *path);
