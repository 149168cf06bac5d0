/* The build on a Compiler Explorer server. Nothing of it is cached. */
#pragma once

#include "pipeline/result.h"

/* Fills in the build's listing, inputs and diagnostics. */
bool remote_build(const Job *job, Build *build, GError **error);
