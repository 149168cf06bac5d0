/* A kernel's code as text, with the source line above each run of instructions. */
#pragma once

#include "report/kernelset.h"
#include "report/print.h"

/* JSON and explanations need a set that has been analysed. */
void print_show(const KernelSet *set, const ReportOptions *options);
/* The SASS alone, as a file holds it. */
GBytes *show_sass_text(const KernelSet *set);
