/* Files of the source tree that are compiled into the program: the themes, the demo, and the
 * helper for Triton. */
#pragma once

#include "base/idioms.h"

typedef struct {
    const char *path; /* relative to the source tree; NULL ends the table */
    const char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];

/* NULL if there is no such file. */
GBytes *embedded_file(const char *path);
