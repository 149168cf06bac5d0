/* One side of a comparison: a form of a kernel, as lines that are cheap to compare. */
#pragma once

#include "listing/listing.h"

typedef struct {
    const char *text;
    uint32_t number; /* an address or a line number; 0 for the name of a source file */
    FrameId frame;
    /* Three hashes, from loose to strict. None depends on addresses, label numbers or slots. */
    uint64_t shape;  /* with registers masked */
    uint64_t exact;  /* with registers */
    uint64_t places; /* of the instructions that it refers to, by index */
    uint32_t opcode;
    int32_t target;     /* the first of those, or NO_INSTRUCTION */
    bool continues;     /* a statement of the line before */
    bool holds_address; /* so its encoding may differ where its meaning does not */
} Line;

typedef struct {
    Form form;
    const Listing *listing;
    const Kernel *kernel; /* NULL: this side has no such kernel */
    GArray *lines;        /* Line; for SASS, by instruction */
    uint8_t *immediates;  /* ImmediateKind, by instruction */
} Side;

/* Empty for the source, which side_add_file fills. */
Side *side_new(Form form, const Listing *listing, const Kernel *kernel);
void side_add_file(Side *side, const SourceFile *file);
void side_free(Side *side);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Side, side_free)

static inline const Line *side_line(const Side *side, int32_t index)
{
    return &g_array_index(side->lines, Line, index);
}

/* A token with the hashes that a line's are made of. */
typedef struct {
    Token token;
    uint64_t shape, exact;
    int32_t target;
    bool is_address;
} Piece;

/* An array of Piece, without .reuse. */
GArray *side_pieces(const Side *side, int32_t index);
/* Of all lines together: with registers and places if `is_strict`, else their shapes. */
uint64_t side_hash(const Side *side, bool is_strict);
