/* The costs of accesses and loops in words and pictures, for the terminal and the viewer alike. */
#pragma once

#include "analysis/analysis.h"

/* Why its count is not known, like "depends on the stride int n"; NULL if it is. */
char *access_doubt(const Analysis *analysis, const MemoryAccess *access);
/* "32 wavefronts (ideal 1)", with any doubt. */
char *access_describe(const Analysis *analysis, const MemoryAccess *access);
/* The same for all that an instruction has; empty if it has none. */
char *accesses_describe(Analysis *analysis, uint32_t index);

/* "2242 cycles a turn, bound by issue", or why there is no figure. */
char *loop_cost_describe(const LoopCost *cost);

/* These add lines. Headings are flush left. */
void report_accesses(GPtrArray *lines, Analysis *analysis);
/* The 32 lanes over the banks or the sectors. */
void report_lanes(GPtrArray *lines, Analysis *analysis, const MemoryAccess *access);
void report_loop_cost(GPtrArray *lines, const LoopCost *cost);
void report_loops(GPtrArray *lines, Analysis *analysis);
