/* A cubin's DWARF line program. libdw reads only one that is named .debug_line. */
#pragma once

#include "listing/cubin.h"

typedef struct {
    uint64_t address;
    uint32_t line;
} LineRow;

/* The index of a code section -> an array of LineRow. Empty if the cubin has no such program;
 * NULL if it uses anything that ptxas is not known to write. */
GHashTable *line_table_read(const Cubin *cubin, const char *section_name);
/* Appends the comments that `nvdisasm -gp` would, for the rows from `*next` up to an address. */
void line_table_write(GString *out, const GArray *rows, unsigned *next, uint64_t address);
