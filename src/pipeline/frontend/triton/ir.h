/* What Triton leaves beside a cubin: its launch, and its intermediate languages. */
#pragma once

#include "base/tree.h"
#include "listing/listing.h"

enum { TRITON_METADATA, TRITON_TTIR, TRITON_TTGIR, TRITON_LLVM, TRITON_PART_COUNT };

/* Any may be NULL. */
typedef struct {
    GBytes *texts[TRITON_PART_COUNT];
} TritonParts;

/* `path` is that of the cubin or the PTX. */
TritonParts triton_parts_read(Tree *tree, const char *path);
void triton_parts_clear(TritonParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TritonParts, triton_parts_clear)

/* To the kernel of the module that was added last. */
void triton_parts_attach(const TritonParts *parts, Listing *listing);
