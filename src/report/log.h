/* What each commit did to each kernel. Text is printed while the commits are being built. */
#pragma once

#include "compare/history.h"
#include "listing/names/pattern.h"
#include "report/print.h"

typedef struct {
    const History *history;
    const char *pattern; /* of the kernels to print, or NULL */
    bool json;
    unsigned printed; /* rows */
} LogReport;

/* Takes a LogReport. Prints the rows that are ready and, on a terminal, how many are built. */
void print_log_progress(void *data);
/* What is left to print once all are built. */
void print_log(const LogReport *log);
/* For pattern_filter, on a KernelStep. */
Match match_step(const char *pattern, const void *item);
