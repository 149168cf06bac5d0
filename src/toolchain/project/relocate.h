/* Moves the entries of a database that was made where the project had another path, as in a
 * container or before a copy. */
#pragma once

#include "toolchain/project/database.h"

/* If the entry is for another copy of the project around the database, moves the
 * entry's file and directory, and returns the project's folder. Else NULL. */
char *relocate_source(Entry *entry, const Database *database);
/* Then moves the paths in its compiler and flags, with flag files read in. */
void relocate_command(Entry *entry, const char *project, const Database *database);
