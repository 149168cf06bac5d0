/* What keeps a build's code from being the code that the user means to run. */
#pragma once

#include "pipeline/result.h"

typedef struct {
    const char *key;  /* for JSON */
    const char *mark; /* for a header or a heading */
} Caveat;

/* An array of Caveat, mostly empty. */
GPtrArray *caveats_of(const Build *build);
/* Their marks, joined by commas; "" if there are none. */
char *caveats_describe(const Build *build);
