/* nvcc's command line, sorted into what shapes the code, which GPUs it is for, and what only says
 * where the results go. The last kind is dropped: cupane writes none of the user's outputs. */
#pragma once

#include "toolchain/arch.h"

typedef struct {
    GPtrArray *words;  /* for nvcc, without architectures and outputs */
    GPtrArray *inputs; /* other sources, objects and libraries: only a whole program needs them */
    GArray *targets;   /* Target; those of the last group that named any */
    char *arch_word;   /* "native", "all" or "all-major" in place of targets */
    bool debug;        /* -G */
    bool link_time_optimised;
} Flags;

void flags_init(Flags *flags);
void flags_clear(Flags *flags);

/* Adds one group of words. Option files are read relative to `directory`; with `anchors`, other
 * relative paths are made absolute from there. */
bool flags_add(Flags *flags, char **words, const char *directory, bool anchors, GError **error);
