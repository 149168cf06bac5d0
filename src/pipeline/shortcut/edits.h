/* Where in the preprocessed text the latest edits were, and so where the next is expected. */
#pragma once

#include "pipeline/stage/compilation.h"

enum { EDITS_TO_REMEMBER = 4 };

typedef struct {
    char *toolchain;
    GBytes *text;
    size_t offsets[EDITS_TO_REMEMBER];
    unsigned count;
} Edits;

void edits_clear(Edits *edits);
/* Takes note of a compilation's text. Returns how much of it the next is likely to begin with. */
size_t edits_expect(Edits *edits, const Compilation *compilation);
