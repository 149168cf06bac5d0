/* Tells FP64 arithmetic on data that is double from arithmetic that only passes through double, as
 * `x * 0.1` does for a float. It goes by where the values come from and where they go. */
#pragma once

#include "listing/listing.h"

typedef enum {
    DOUBLE_NONE,
    DOUBLE_DATA,  /* its values are loaded, stored or passed as doubles */
    DOUBLE_STRAY, /* they begin and end as floats or integers */
    DOUBLE_TRIG,  /* how sin, cos and tan reduce a huge argument; its local loads too */
} DoubleUse;

/* A DoubleUse for each instruction. A call has that of the doubles that it passes. */
uint8_t *doubles_classify(const Listing *listing, const Kernel *kernel);
/* Whether a function is the toolkit's: it has no line in the user's project. */
bool is_library_function(const Listing *listing, const Module *module, const char *symbol);
