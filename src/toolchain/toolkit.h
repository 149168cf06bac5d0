/* A CUDA toolkit: a compiler, and the tools that read what it makes. What is asked of them heeds
 * the thread's current cancellable. */
#pragma once

#include "base/error.h"

#define HOW_TO_GET_NVDISASM                                                                        \
    "install it with `conda install -c conda-forge cuda-nvdisasm` or cupane's ./bootstrap"

/* Toolkits are found once and live as long as the program. */
typedef struct {
    char *compiler; /* NULL in one that can only read built code */
    char *dumper;   /* cuobjdump, or NULL */
    char *version;  /* "13.0" */
    /* Each is tried in turn: one too old or too new for a cubin refuses it. May be empty. */
    char **disassemblers;
    char *disassembler_version; /* of the first, or NULL */
} Toolkit;

/* The toolkit in `folder`, or the preferred one if that is NULL. */
const Toolkit *toolkit_find(const char *folder, bool needs_compiler, GError **error);
/* Every copy of a program like "ptxas", its own first. One that is too old refuses the code. */
char **toolkit_programs(const Toolkit *toolkit, const char *name);
/* The folder that has include/cuda.h. */
char *toolkit_root(const Toolkit *toolkit);
/* The names of the architectures it compiles for, oldest first. */
char **toolkit_architectures(const Toolkit *toolkit);
/* The release that one of CUDA's programs belongs to, like "13.0". */
char *cuda_program_version(const char *program, GError **error);
