/* A diff as text: what got worse, a row for each kernel that differs, and then the changes. */
#pragma once

#include "report/summary/overview.h"

void print_diff(const Overview *overview);
