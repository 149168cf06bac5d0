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
#define NO_EDIT SIZE_MAX
/* Takes note of a compilation's text. Returns the earliest of the edits, or NO_EDIT. */
size_t edits_note(Edits *edits, const Compilation *compilation);

/* The end of the line before the last change of file that comes no later than `offset`. */
size_t cut_before(GBytes *bytes, size_t offset);
