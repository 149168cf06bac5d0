/* The build for source: recalled from the cache, or run stage by stage. */
#pragma once

#include "pipeline/result.h"

/* Fills in the build's listing, inputs and diagnostics. */
bool compile_build(const Job *job, Build *build, GError **error);
/* Takes the build's `unsettled`, which may be NULL. */
void compile_settle(const Job *job, struct Attempt *unsettled);
