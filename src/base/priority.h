/* Manners on a shared login node. */
#pragma once

#include <stdbool.h>

#define HOW_TO_GET_RESOURCES                                                                       \
    "end other programs of yours, or raise `ulimit -u` (processes) or `ulimit -v` (memory)"

/* Before the first thread: keeps threads from reserving much of a limited address space. */
void fit_memory_limit(void);
/* Whether `ulimit -u` leaves too little room for a compiler and its children. */
bool priority_lacks_processes(void);
/* How many processors this program may use. */
unsigned processor_count(void);
/* Nices the calling thread, and so every process that it starts, for good. */
void priority_lower(void);
