/* compute-sanitizer's faults, each on its instruction. */
#pragma once

#include "report/print.h"
#include "run/check.h"

void print_faults(const GPtrArray *faults, const Listing *listing, bool json);
