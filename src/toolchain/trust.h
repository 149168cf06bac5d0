/* The user's agreements to what a file would run or write. */
#pragma once

#include "base/error.h"

/* Whether one agreement for that file covers all of these risks. */
bool trust_is_agreed(const char *path, const GPtrArray *risks);
/* Earlier agreements stay. Where it cannot be recorded, the question comes again. */
void trust_agree(const char *path, const GPtrArray *risks);
