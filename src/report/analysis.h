/* The analysis as lines of text, for the terminal and the viewer alike. Headings are flush left. */
#pragma once

#include "analysis/findings.h"
#include "analysis/occupancy.h"

void report_mix(GPtrArray *lines, const char *heading, const Mix *mix);
void report_occupancy(GPtrArray *lines, const Kernel *kernel, Launch launch);
void report_peak(GPtrArray *lines, const Analysis *analysis);
void report_findings(GPtrArray *lines, Analysis *analysis, const GArray *findings);

/* "gemm.cuh:17", where the source pane would rest. */
char *report_place(const Analysis *analysis, FrameId frame);
/* The text of that line without its indentation; empty for NO_FRAME. */
const char *report_source_text(const Sources *sources, FrameId frame);
