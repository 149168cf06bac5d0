/* nvcc's command line, sorted into what shapes the code, which GPUs it is for, and what only says
 * where the results go. The last kind is dropped: cupane writes none of the user's outputs. */
#pragma once

#include "toolchain/arch.h"
#include "toolchain/flags/flag.h"

typedef struct {
    GPtrArray *words;    /* for nvcc, without architectures and outputs */
    GPtrArray *inputs;   /* other sources, objects and libraries: only a whole program needs them */
    GArray *targets;     /* Target; those of the last group that named any */
    char *arch_word;     /* "native", "all" or "all-major" in place of targets */
    bool debug;          /* -G */
    bool is_unoptimised; /* -G without -dopt=on */
    bool link_time_optimised;
    bool relocatable;      /* -rdc=true */
    bool lacks_native_gpu; /* -arch=native with no GPU here, so the architecture is a guess */
    GPtrArray *all;        /* Flag: those that apply, from which the members above are made */
    GPtrArray *files;      /* every flag file that was read or looked for */
    GPtrArray *notes;      /* what the user should know */
} Flags;

void flags_init(Flags *flags);
void flags_clear(Flags *flags);

/* Where one group of words comes from. */
typedef struct {
    const char *directory; /* flag files are read relative to it */
    Tree *tree;
    bool anchors;     /* other relative paths are made absolute from the directory */
    bool is_recorded; /* by a build system, so it has no slips of the hand, and names its outputs */
} FlagSource;

/* Adds one group. In it, "--without FLAG" takes that flag away from those before it. */
bool flags_read(Flags *flags, char **words, const FlagSource *source, GError **error);
/* Adds what one of its flags contributes to `words`. */
void flags_add_words(GPtrArray *words, const Flag *flag);
