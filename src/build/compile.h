/* The build for source: recalled from the cache, or run stage by stage. */
#pragma once

#include "build/build.h"

/* Fills in the build's listing, inputs and diagnostics. */
bool compile_build(const Job *job, Build *build, GError **error);
