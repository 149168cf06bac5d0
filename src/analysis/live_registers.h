/* Live registers, as nvdisasm counts them. That takes a run of its own, so no build waits. */
#pragma once

#include "analysis/analysis.h"
#include "toolchain/recipe.h"

/* Sets `live` in each Analysis of the array whose kernel nvdisasm can count. */
void live_registers_count(const GPtrArray *analyses, const Recipe *recipe, GCancellable *cancel);
