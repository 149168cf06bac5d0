/* Compiler flags for code that is built already. Only PTX has a step left that they can shape. */
#pragma once

#include "toolchain/flags/flags.h"

/* Refuses any flag for a cubin, object or program. For PTX, notes those that ptxas will not get. */
bool flags_fit_built(Flags *flags, const char *path, bool is_ptx, GError **error);
/* The words that nvcc would hand to ptxas, without the architecture and the files. */
GPtrArray *flags_for_ptxas(const Flags *flags);
