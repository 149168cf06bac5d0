/* --build: the user's own command, run on every save. */
#pragma once

#include "pipeline/result.h"

/* A command that fails is a result: it leaves an error among the build's diagnostics. */
bool own_build_run(const Job *job, Build *build, GError **error);
/* Adds to the build's inputs what its code and its errors came from, and what that includes. */
void own_build_watch(const Job *job, Build *build);
