/* Superseded by analysis/live_registers.h. */
#pragma once

#include "analysis/live_registers.h"

GHashTable *pressure_measure(const Recipe *recipe, const GPtrArray *kernels, GCancellable *cancel);
uint8_t *pressure_take(GHashTable *counts, const Kernel *kernel);
