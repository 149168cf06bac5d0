/* The flags that can neither run a program nor write a file. Only what is listed counts: gcc alone
 * has a dozen ways to load or run one. */
#pragma once

#include "toolchain/option.h"

/* Options that name a compiler are not judged here. */
bool option_is_harmless(const Option *option);
