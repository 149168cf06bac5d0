/* The build for code that is built already, or that the user's own command builds. */
#pragma once

#include "pipeline/result.h"

/* Fills in the build's listing and inputs, and the architectures of its recipe. */
bool artifact_build(const Job *job, Build *build, GError **error);
