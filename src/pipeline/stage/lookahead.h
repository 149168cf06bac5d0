/* Starts the programs that the next save will need. */
#pragma once

#include "pipeline/alone/outline.h"
#include "pipeline/shortcut/shortcuts.h"

typedef struct {
    Shortcuts *shortcuts;
    const Compilation *compilation;
    const Outline *outline; /* of its text */
    const char *file;       /* that the user opened */
    const char *symbol;     /* of the kernel in view, or NULL */
    bool is_unit_built;     /* else the whole build is still running, and needs no successor yet */
} LookAhead;

void look_ahead(const LookAhead *ahead);
