/* The build for code that is built already, or that the user's own command builds. */
#pragma once

#include "pipeline/result.h"

/* Fills in the build's listing and inputs, and the architectures of its recipe. */
bool artifact_build(const Job *job, Build *build, GError **error);
bool artifact_build_by_command(const Job *job, Build *build, GError **error);
/* Only the architectures. `path` is the artifact, or a copy of it. */
bool artifact_choose_target(Recipe *recipe, const Request *request, const char *path,
                            GCancellable *cancel, GError **error);
