/* What a file's flags and compilers would run or write, for the user to agree to. */
#pragma once

#include "toolchain/flags/flagfile.h"

typedef struct {
    GPtrArray *items;   /* as the user is shown them, and as agreements record them */
    const char *source; /* the file in view: programs around it are not installed ones */
} Risks;

/* Adds a compiler or a toolkit's folder, unless it is NULL or installed. */
void risks_add_compiler(Risks *risks, const char *compiler);
/* Adds each flag that is not known to be harmless. Of flags that the user typed, only those count
 * that come from flag files. */
bool risks_add_flags(Risks *risks, char **flags, bool are_typed, const FlagFiles *files,
                     GError **error);
