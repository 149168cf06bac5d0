/* A line about one instruction. It is empty for an opcode that the glossary lacks, and leaves out
 * the modifiers that it lacks. */
#pragma once

#include "listing/listing.h"

char *explain_sass(const Listing *listing, const Kernel *kernel, uint32_t index);
char *explain_ptx(const char *text);
/* Empty unless an instruction begins on that line. */
char *explain_ptx_line(const Ptx *ptx, uint32_t number);
