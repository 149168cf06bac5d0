/* Tells the machine's own compilers from programs that a project brings. */
#pragma once

#include "base/error.h"

/* As a shell would find it, but never through a relative folder of PATH. NULL if there is none. */
char *find_installed_program(const char *name);
/* Whether a compiler's name or path, or a folder that is to hold the program `usual`, leads to a
 * compiler that was installed, and not to one that may have come with the file `source`. */
bool is_installed_compiler(const char *named, const char *usual, const char *source);
