/* The scheduling bits of an instruction, sm_70 to sm_120. NVIDIA does not document them; the layout
 * is the one on which public studies agree. */
#pragma once

#include "listing/kernel.h"

enum { NO_BARRIER = 7, BARRIER_COUNT = 6, CONTROL_CODE_COLUMNS = 16 };

typedef struct {
    unsigned stall; /* cycles before the warp issues again */
    bool yields;
    unsigned write_barrier, read_barrier; /* set until the result is written, the operands read */
    unsigned wait_mask;                   /* the barriers that must be clear first */
    unsigned reuse_mask;                  /* the operand slots kept for the next instruction */
} Control;

/* False for an architecture outside that range, and without a cubin. */
bool control_is_known(const Kernel *kernel);
Control control_decode(Encoding encoding);
/* "stall 4, yield, write barrier 0, waits for 1 2" */
char *control_describe(Control control);
/* The same in columns: " 4y w0 r- -12---" */
char *control_code(Control control);
