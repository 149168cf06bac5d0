/* What earlier builds have shown of a unit's kernels. Any thread may call. */
#pragma once

#include "base/idioms.h"

#include <stdint.h>

typedef struct {
    GMutex lock;
    char *toolchain;
    GPtrArray *symbols;
    uint64_t host_hash; /* of the text that had those; see outline.h */
    GHashTable *marks;  /* by symbol */
} KnownKernels;

void known_kernels_init(KnownKernels *known);
void known_kernels_clear(KnownKernels *known);

/* `symbols` must not change afterwards. */
void known_kernels_set(KnownKernels *known, const char *toolchain, GPtrArray *symbols,
                       uint64_t host_hash);
/* A reference to the symbols; NULL if they are another toolchain's. */
GPtrArray *known_kernels_get(KnownKernels *known, const char *toolchain, uint64_t *host_hash);

/* What was tried in vain, and is not tried again. */
enum { KERNEL_NEEDS_WHOLE_BUILD = 1, KERNEL_HAS_NO_TWIN = 2 };
void known_kernels_mark(KnownKernels *known, const char *symbol, unsigned mark);
unsigned known_kernels_marks(KnownKernels *known, const char *symbol);
