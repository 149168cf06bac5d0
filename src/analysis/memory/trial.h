/* What one trial takes for the things that the code does not settle: the block's shape, the warp,
 * the block's index and the parameters. An answer counts only if all trials agree on it. */
#pragma once

#include "analysis/memory/value.h"

/* What is known of a launch. */
typedef struct {
    unsigned size;          /* 0 if it is not known */
    unsigned width, height; /* likewise */
    bool is_bound;          /* the size is that of __launch_bounds__ */
    bool reads_y, reads_z;
} BlockShape;

BlockShape block_shape_of(const Kernel *kernel, Launch launch);
/* The assumptions, as a sentence without its full stop. */
char *block_shape_describe(const BlockShape *shape);

typedef struct {
    const Kernel *kernel;
    BlockShape shape;
    GHashTable *pointers; /* see parameters_find_pointers */
    /* These are set by trial_begin. */
    unsigned number, warp;
    unsigned dimensions[3];
} Trial;

void trial_init(Trial *trial, const Kernel *kernel, Launch launch);
void trial_clear(Trial *trial);
/* Returns the lanes that exist. */
uint32_t trial_begin(Trial *trial, unsigned number);

/* Trials take turns at 1, at multiples of 1024, at odd numbers and so on. */
uint32_t trial_number(const Trial *trial, uint32_t identity);
/* A word of a constant bank, as that instruction reads it. */
Value trial_constant(const Trial *trial, unsigned bank, uint32_t offset, uint32_t instruction);
/* False for a special register that it does not know. */
bool trial_special(const Trial *trial, const char *text, Value *value);
