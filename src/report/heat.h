/* A profile as text, for the terminal and the viewer alike, and as JSON. */
#pragma once

#include "report/print.h"
#include "run/heat.h"

#define WHY_STALE                                                                                  \
    "it was taken from other code: another version of the source, other flags or another "         \
    "architecture"
#define HEAT_HEADING "samples  executed  excess  main stall      "

/* The columns under HEAT_HEADING. */
char *heat_columns(const Heat *heat, const Counters *counters);
/* "43% of samples, mostly long scoreboard; executed 131k; excess 3.7M" */
char *heat_describe(const Heat *heat, const Counters *counters);
/* "k.cu:8  float far = in[i * stride];" */
char *heat_describe_line(const Heat *heat, const LineHeat *line);
/* Of an array of Heat. */
void print_profile(const GPtrArray *heats, const char *arch, const ReportOptions *options);
