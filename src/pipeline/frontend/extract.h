/* The device code in a file that is built already. */
#pragma once

#include "listing/listing.h"
#include "toolchain/arch.h"
#include "toolchain/toolkit.h"

/* Appends the architectures that it has code for. */
bool extract_targets(const Toolkit *toolkit, const char *path, GArray *targets,
                     GCancellable *cancel, GError **error);
/* An array of Products for one architecture, each with a cubin or a PTX or both. */
GPtrArray *extract_modules(const Toolkit *toolkit, const char *path, const Target *target,
                           GCancellable *cancel, GError **error);
/* The kernels of those modules, with their bits but no SASS. `folder` is what was extracted. */
Listing *extract_kernels(const GPtrArray *modules, const char *folder, GError **error);
