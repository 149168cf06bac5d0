/* A compile database tells how today's build files compile a unit. Where a side of a diff has other
 * build files, this gets it a database of its own, or says why it has none. */
#pragma once

#include "git/revision.h"
#include "toolchain/recipe.h"

/* Immutable. */
typedef struct {
    char *build_folder; /* the database's */
    bool differs;       /* the side's build files are not those on disk */
    char *stale_reason; /* set if one on disk is newer than the database */
    GHashTable *files;  /* as cmake_configure gives them; NULL if it was not configured */
    char *assumption;   /* why today's flags stand in for the side's, or NULL */
    Question question;  /* of trust, if that is why */
} Configuration;

/* Remembers each one, for the units and sides that share it. Any thread may use it. */
typedef struct Configurations Configurations;

Configurations *configurations_new(void);
DECLARE_SHARED(Configurations, configurations)

/* Of a revision, or with NULL of the working tree, which is configured only if the database is
 * stale. Returns NULL if the request takes no flags from a database that git does not track. */
const Configuration *configurations_get(Configurations *configurations, const Request *request,
                                        Repository *repository, Revision *revision);
