/* Whether a file that may be a stranger's gets to choose what programs run. */
#pragma once

#include "toolchain/database.h"

/* Adds to `risks` each flag that is not known to be harmless. */
bool trust_list_risky_flags(GPtrArray *risks, char **flags, const char *directory, GError **error);
/* Adds a compiler or a toolkit's folder, unless it is one that cupane would find by itself. */
void trust_list_program(GPtrArray *risks, const char *program);

/* Whether the user's own build made this entry: the database is theirs and git does not track it.
 */
bool trust_is_own_entry(const char *database, const Entry *entry);
/* Whether the user has agreed to just these risks from that file. With `agrees`, they do now. */
bool trust_is_agreed(const char *path, const GPtrArray *risks, bool agrees);
