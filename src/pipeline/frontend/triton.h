/* Triton keeps a kernel's launch beside its code, in NAME.json. */
#pragma once

#include "pipeline/result.h"

/* Gives that launch to the kernel in the build's listing, which nobody else may have seen yet. */
void triton_read_launch(const Job *job, Build *build);
