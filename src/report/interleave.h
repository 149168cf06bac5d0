/* A kernel's code as text, with the source line above each run of instructions. */
#pragma once

#include "analysis/analysis.h"
#include "pipeline/build.h"

#include <stdio.h>

void print_heading(FILE *stream, const Build *build, const Kernel *kernel, Launch launch);
void print_ptx_listing(FILE *stream, const Listing *listing, const Kernel *kernel, bool explains);
/* With an `analysis`, each instruction has its live registers, control code, loop depth,
 * arrows, meaning and dependencies. */
void print_sass_listing(FILE *stream, const Listing *listing, const Kernel *kernel,
                        Analysis *analysis);
