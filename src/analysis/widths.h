/* How wide each operand of an opcode is, and how many operands are results. */
#pragma once

#include "listing/token.h"

enum { SHAPE_VALUES = 6, SHAPE_ADDRESSES = 3 };

typedef struct {
    const char *text;
    bool is_known;
    unsigned results; /* at most this many leading operands are written */
    bool has_two_register_results;
    unsigned widths[SHAPE_VALUES];       /* by operand, not counting predicates; 0 is 1 */
    bool last_is_input;                  /* even if it is a predicate among the first operands */
    unsigned addresses[SHAPE_ADDRESSES]; /* the width of what stands in each pair of brackets */
    unsigned descriptor;                 /* of gdesc[], if that is not 4 */
} OpcodeShape;

/* Where in an instruction a token stands. */
typedef struct {
    unsigned operand;
    unsigned value;      /* the operand, not counting predicates */
    const char *bracket; /* the "[" it follows, or NULL */
    unsigned brackets_before;
} OperandPosition;

OpcodeShape shape_of(const char *text);
unsigned shape_width(const OpcodeShape *shape, const OperandPosition *position, Token token);
