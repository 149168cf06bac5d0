/* Instructions sorted into kinds: a class and, for memory, the bits that each thread moves. */
#pragma once

#include "analysis/glossary.h"

enum { WIDTH_COUNT = 6, KIND_COUNT = CLASS_COUNT * WIDTH_COUNT };

typedef unsigned Kind;

Kind kind_of(const char *text);
/* "FP32" or "global, 128 bits" */
char *kind_name(Kind kind);

typedef struct {
    unsigned counts[KIND_COUNT], total;
} Mix;
