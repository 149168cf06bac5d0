/* The flags that can neither run a program nor write a file. Only what is listed counts: gcc alone
 * has a dozen ways to load or run one. */
#pragma once

#include "toolchain/flags/flag.h"

/* Flags that name a compiler are not judged here. */
bool flag_is_harmless(const Flag *flag);
