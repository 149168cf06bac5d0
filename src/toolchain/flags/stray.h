/* Mistakes in typed compiler flags that would otherwise pass unseen. */
#pragma once

#include "toolchain/flags/flag.h"

/* Fails, with the likely spelling, for a pasted dash or quote and for a word that is neither a flag
 * nor a file to compile or link. */
bool check_typed_flag(const Flag *flag, GError **error);
