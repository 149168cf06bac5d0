/* The analysis as lines of text, for the terminal and the viewer alike. Headings are flush left. */
#pragma once

#include "analysis/findings.h"
#include "analysis/occupancy.h"

void report_mix(GPtrArray *lines, const char *heading, const Mix *mix, bool is_ascii);
void report_occupancy(GPtrArray *lines, const Kernel *kernel, Launch launch, bool is_ascii);
void report_peak(GPtrArray *lines, const Analysis *analysis);
void report_loops(GPtrArray *lines, Analysis *analysis);
void report_findings(GPtrArray *lines, const Analysis *analysis, const GArray *findings);
/* For a diff's summary: a few words on each of occupancy, loops and findings, if it changed. */
void report_changes(GPtrArray *parts, Analysis *before, Analysis *after);
/* "gemm.cuh:17", where the source pane would rest. */
char *report_place(const Analysis *analysis, FrameId frame);
