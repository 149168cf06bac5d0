/* A line about one instruction. It is empty for an opcode that the glossary lacks, and leaves out
 * the modifiers that it lacks. */
#pragma once

#include "listing/kernel.h"

char *explain_sass(const Kernel *kernel, uint32_t index);
char *explain_ptx(const char *text);
