/* How wide each operand of an opcode is, and how many operands are results. */
#pragma once

#include "listing/token.h"

enum { SHAPE_VALUES = 6 };

typedef struct {
    const char *text;
    bool is_known;
    unsigned results; /* at most this many leading operands are written */
    bool has_two_register_results;
    unsigned widths[SHAPE_VALUES]; /* by operand, not counting predicates */
    bool has_wide_address;
    unsigned narrow_brackets; /* how many addresses come before the wide one */
} Shape;

/* Where in an instruction a token stands. */
typedef struct {
    unsigned operand;
    unsigned value;      /* the operand, not counting predicates */
    const char *bracket; /* the "[" it follows, or NULL */
    unsigned brackets_before;
} Place;

Shape shape_of(const char *text);
unsigned shape_width(const Shape *shape, const Place *place, Token token);
