/* Finds the other units that define what relocatable code leaves undefined: among the modules of
 * the same file, the sources on the command line, and the entries of the database. */
#pragma once

#include "pipeline/result.h"

typedef struct Providers Providers;
/* build_run, which is above this. */
typedef Build *BuildRunner(const Job *job);

Providers *providers_new(const Job *job, Build *build, BuildRunner *run);
void providers_free(Providers *providers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Providers, providers_free)

/* The module, then those that it needs, which are built as need be. What none defines is added to
 * `missing`, a set that does not own its strings. */
GPtrArray *providers_gather(Providers *providers, const Module *module, GHashTable *missing);
/* The kernels and functions of those modules, by symbol. */
GHashTable *providers_functions(const Providers *providers, const GPtrArray *modules);
