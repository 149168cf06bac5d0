/* The text of a compile database, cut into its entries. Nothing in it depends on the rest of the
 * disk, so the builds of many units, architectures and commits share one. */
#pragma once

#include "toolchain/project/snapshot.h"

typedef struct {
    const char *start, *end; /* of one object in the text */
    const char *name;        /* of its file, without folders; NULL if only a parser can tell */
} IndexSpan;

/* Immutable. */
typedef struct {
    GBytes *content;
    GArray *spans; /* IndexSpan, up to the first mistake */
    bool is_whole; /* an array of objects, and nothing else */
    GStringChunk *names;
} DatabaseIndex;

/* The last few are remembered. Any thread may call it. */
DatabaseIndex *database_index_get(const char *path, Snapshot *snapshot, GError **error);
DECLARE_SHARED(DatabaseIndex, database_index)
