/* Runs ptxas on PTX that cupane did not compile. */
#pragma once

#include "listing/listing.h"
#include "toolchain/recipe.h"

/* Adds the cubin and the log. Where no installed ptxas knows the PTX's version or architecture,
 * it succeeds without a cubin, and with the reason why there is no SASS. */
bool assemble_ptx(const Recipe *recipe, Products *products, GCancellable *cancel, GError **error);
