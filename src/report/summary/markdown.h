/* A diff for a pull request: a table, and each kernel's changes folded below it. */
#pragma once

#include "report/summary/overview.h"

/* It stays under 60,000 characters, and says what that left out. */
void print_markdown(const Overview *overview, const LimitResults *limits);
