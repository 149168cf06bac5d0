#pragma once

#include "cli/options.h"
#include "compare/target.h"

/* What the command line asks to compare. The new side is NULL if it is simply the working tree. */
void sides_from_options(const Options *options, const Request *request,
                        DiffTarget *sides[SIDE_COUNT]);
