/* What the machine and `ulimit` allow this program: processors, processes and memory. */
#pragma once

#include <stdbool.h>

#define HOW_TO_GET_RESOURCES                                                                       \
    "end other programs of yours, or raise `ulimit -u` (processes) or `ulimit -v` (memory)"

enum { BACKGROUND_NICENESS = 10 };

/* Before the first thread: keeps threads from reserving much of a limited address space. */
void fit_memory_limit(void);
/* Whether `ulimit -u` leaves too little room for a compiler and its children. */
bool has_few_processes_left(void);
/* How many processors this program may use. */
unsigned processor_count(void);
/* What is free on the machine, or the limit of its control groups if that is less. */
unsigned available_mebibytes(void);
/* Nices the calling thread for good, and so all that it starts. For one child, see Command. */
void priority_lower(void);
