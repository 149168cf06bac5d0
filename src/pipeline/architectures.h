/* Every architecture that a request's flags, or a fat object, name; unless --arch picks one. */
#pragma once

#include "pipeline/build.h"

/* A recipe that knows them, even those of built code, without a build; or NULL. */
Recipe *architectures_recipe(const Request *request, GCancellable *cancel);
/* What --arch takes to choose one: "sm_80", or "compute_75,sm_80" where there are two. */
char *architectures_choice(const Recipe *recipe, const Target *target);
/* The names of those that the recipe leaves out, like "sm_90". Empty if --arch chose. */
GPtrArray *architectures_others(const Recipe *recipe);

/* An array with a Build for each, made in parallel; and that for each distinct database entry,
 * unless --entry picks one. The first is what build_run would give, and only it is observed. Any
 * may have failed. Returns NULL only if cancelled.
 * The job has no shortcuts, and its tree is read from several threads. */
GPtrArray *architectures_build(const Job *job);
