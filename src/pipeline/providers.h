/* Finds the other units that define what relocatable code leaves undefined: among the modules of
 * the same file, the sources, objects and libraries on the command line, and the database. */
#pragma once

#include "pipeline/result.h"

/* build_run, which is above this. */
typedef Build *BuildRunner(const Job *job);

typedef struct {
    const Job *job;
    Build *build;
    BuildRunner *run;

    GArray *candidates; /* the closest first; NULL until one is needed */
    unsigned blind_builds;
} Providers;

void providers_clear(Providers *providers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Providers, providers_clear)

/* The module, then those that it needs, which are built as need be. Their kernels and functions
 * are added to `functions` by symbol, and what none defines to the set `missing`; neither owns. */
GPtrArray *providers_gather(Providers *providers, const Module *module, GHashTable *functions,
                            GHashTable *missing);
