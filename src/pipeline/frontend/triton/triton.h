/* The build for a Python file with Triton kernels. */
#pragma once

#include "pipeline/result.h"

/* Fills in the build's listing, inputs and diagnostics. */
bool triton_build(const Job *job, Build *build, GError **error);
/* Starts what the next save will need. */
void triton_settle(const Job *job, const Build *build);
