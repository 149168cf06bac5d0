/* Instructions sorted into kinds: a class and, for memory, which way each thread moves how many
 * bits. */
#pragma once

#include "analysis/glossary/glossary.h"

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC, ACCESS_COPY, ACCESS_COUNT } Access;

enum { WIDTH_COUNT = 6, MIX_KIND_COUNT = CLASS_COUNT * ACCESS_COUNT * WIDTH_COUNT };

typedef unsigned MixKind;

/* By what an instruction does: one that only stands in for a move is a move. */
OpcodeClass class_of(const char *text);
MixKind mix_kind_of(const char *text);
/* "FP32" or "global load, 128 bits" */
char *mix_kind_name(MixKind kind);

typedef struct {
    unsigned counts[MIX_KIND_COUNT], total;
} Mix;
