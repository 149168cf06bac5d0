/* The user's agreements to what a file would run or write. */
#pragma once

#include "base/error.h"

/* Whether one agreement for that file covers all of these risks. With `agrees`, the user makes one
 * now; earlier ones stay. */
bool trust_is_agreed(const char *path, const GPtrArray *risks, bool agrees);
