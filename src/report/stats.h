/* A row of resources for each kernel. */
#pragma once

#include "report/kernelset.h"
#include "report/print.h"

/* Of an array of KernelSet. JSON and explanations need them analysed. */
void print_stats(const GArray *sets, const ReportOptions *options);
