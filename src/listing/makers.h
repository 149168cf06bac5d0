/* Which PTX instructions can make a distinctive SASS instruction. */
#pragma once

#include "listing/ptx.h"

/* What is known of the lines that ptxas gives an opcode. */
typedef enum {
    LINES_SOUND,   /* right, wherever they can be */
    LINES_MISSING, /* it has the line of whatever precedes it */
    LINES_ORDERED, /* missing too, but these instructions stay in the order of the PTX */
    LINES_FENCE,   /* sound, and ordered ones never cross it; ptxas also adds some unasked */
    LINES_RETRIED, /* the first try of a wait loop has a stray line, and the loop the right one */
    LINES_COMMON,  /* too much can make it to list, so `ptx` is what cannot */
} LineQuality;

/* Names are matched from their start, up to a dot or their end. */
typedef struct {
    const char *const *sass;
    const char *const *ptx;
    LineQuality quality;
    const char *ptx_suffix; /* NULL for any */
} Makers;

/* NULL for an instruction that nearly anything can make. */
const Makers *makers_of(const char *sass);
/* Whether the PTX statement that reaches that line is one of the makers. */
bool makers_include(const Makers *makers, const Ptx *ptx, uint32_t line);
/* How many of the statements that begin on a line are one of those PTX instructions. */
unsigned makers_count(const Makers *makers, const Ptx *ptx, uint32_t number);
