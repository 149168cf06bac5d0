/* What a file's flags and compilers would run or write, for the user to agree to. */
#pragma once

#include "toolchain/flags/flagfile.h"

typedef struct {
    GPtrArray *items;   /* as they were written */
    GHashTable *causes; /* an item that is a list -> the flags in it that are to blame */
    const char *source; /* the file in view: programs around it are not installed ones */
} Risks;

Risks risks_begin(const char *source);
void risks_clear(Risks *risks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Risks, risks_clear)

/* The items as the user is shown them: a list of flags is followed by those that are to blame. */
GPtrArray *risks_describe(const Risks *risks);

/* Adds a compiler or a toolkit's folder, unless it is NULL or installed. */
void risks_add_compiler(Risks *risks, const char *compiler);
/* Adds each flag that is not known to be harmless. Of flags that the user typed, only those count
 * that come from flag files. */
bool risks_add_flags(Risks *risks, char **flags, bool are_typed, const FlagFiles *files,
                     GError **error);
