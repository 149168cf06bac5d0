/* Every reader of other programs' output, as a function of arbitrary bytes. libFuzzer drives them,
 * and the unit tests replay what it has found. */
#pragma once

#include <glib.h>

/* A NUL must follow the bytes. */
typedef void (*FuzzTarget)(GBytes *input);

/* ptx, sass, cubin, diagnostics, profile, sanitizer or reply; NULL for any other name. */
FuzzTarget fuzz_target(const char *name);
