/* ncu's samples, by line and by instruction. */
#pragma once

#include "report/print.h"
#include "run/heat.h"

/* Of an array of Heat. */
void print_profile(const GPtrArray *heats, const char *arch, const ReportOptions *options);
