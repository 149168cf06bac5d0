/* compute-sanitizer, ncu and cuda-gdb: where they are, and how to get them. */
#pragma once

#include "toolchain/toolkit.h"

/* They go with the driver rather than the compiler, so the one on PATH comes first. Or NULL. */
char *tool_find(const Toolkit *toolkit, const char *name);
/* As fail. `where` follows "was not found". */
bool tool_fail_missing(const char *name, const char *where, GError **error);
