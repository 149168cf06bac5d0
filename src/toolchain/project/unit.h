/* Finds what to hand to the compiler for a file, and the database entries that say how. */
#pragma once

#include "toolchain/project/database.h"
#include "toolchain/project/project.h"
#include "toolchain/request.h"

typedef struct {
    char *path;         /* NULL if there are several to choose from */
    GPtrArray *choices; /* the sources that include a header, where they were looked for */
    Snapshot *snapshot;
    GPtrArray *databases; /* the nearest first */
    const char *database; /* as it was found; NULL if none has anything to say */
    GPtrArray *entries;   /* Entry: the unit's own, or else a neighbour's */
    bool is_borrowed;     /* they are a neighbour's */
} Unit;

void unit_clear(Unit *unit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unit, unit_clear)

/* Fills in only the first database with CUDA entries for the request's file, or else for any, and
 * those entries. With `for_all`, it has all of that database's. */
bool unit_find_database(const Request *request, Snapshot *snapshot, bool for_all, Unit *unit,
                        GError **error);
bool unit_find(const Request *request, const Project *project, Snapshot *snapshot, Unit *unit,
               GError **error);
