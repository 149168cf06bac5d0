/* The table of the file's kernels, and the mark that is set on one of them. */
#pragma once

#include "ui/viewer/viewer.h"

void choose_kernel(Viewer *viewer);

/* Or takes the mark off, if that kernel has it. */
void mark_kernel(Viewer *viewer, Build *build, const Kernel *kernel, bool is_variant);
void mark_clear(Viewer *viewer);
bool kernel_is_marked(const Viewer *viewer, const Build *build, const Kernel *kernel);
