/* Builds many variants of one unit, doing each step once for all that have it in common. The unit
 * is preprocessed once for each set of macros, compiled once for all of ptxas's flags, and a
 * variant's compiler reads only what its kernel needs. */
#pragma once

#include "pipeline/result.h"
#include "pipeline/stage/compilation.h"

typedef struct SharedWork SharedWork;

SharedWork *shared_work_new(GCancellable *cancel);
void shared_work_free(SharedWork *work);

/* A variant on its way. */
typedef struct {
    Build *build; /* NULL only if cancelled */
    /* While it waits for nvdisasm, these are set and the build has no listing. */
    Compilation compilation;
    char *cache_key;
} VariantBuild;

/* On any thread: as far as the cubin. */
VariantBuild *variant_build_begin(SharedWork *work, const Request *request);
/* The rest, for an array of them at once. */
void variant_builds_finish(SharedWork *work, const GPtrArray *variants);
void variant_build_free(VariantBuild *variant);
