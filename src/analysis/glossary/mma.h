/* The operands of the tensor cores' instructions, and of Hopper's barriers in shared memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* D (m by n) += A (m by k) times B (k by n). */
typedef struct {
    unsigned m, n, k;
} MmaShape;

/* From a modifier like .16816 or .64x128x16. */
bool mma_shape_of(const char *text, MmaShape *shape);

/* Adds a phrase for each such part of an instruction. */
void mma_explain(GPtrArray *parts, const char *text);
