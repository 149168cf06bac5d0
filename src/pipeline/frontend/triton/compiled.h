/* What the helper has made of a Python file's kernels, and that in the cache. */
#pragma once

#include "base/jsontext.h"
#include "pipeline/frontend/triton/ir.h"

typedef struct {
    Products products;
    TritonParts parts;
} CompiledKernel;

typedef struct {
    json_t *reply;       /* the helper's last; see helper.py */
    GHashTable *kernels; /* CompiledKernel, by title */
    json_t *errors;      /* likewise, of those that do not compile */
} Compiled;

Compiled compiled_new(void);
void compiled_clear(Compiled *compiled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiled, compiled_clear)

/* A ReplyReader for a Compiled. */
void compiled_take_reply(json_t *reply, const char *folder, void *data);

/* False unless it is there, and its Triton and its ptxas are as they were. */
bool compiled_recall(Compiled *compiled, const char *key);
void compiled_store(const Compiled *compiled, const char *key);
