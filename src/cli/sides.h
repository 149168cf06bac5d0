#pragma once

#include "cli/options.h"
#include "compare/contender.h"

/* What the command line asks to compare. The new side is NULL if it is simply the working tree. */
void sides_from_options(const Options *options, const Request *request,
                        Contender *sides[SIDE_COUNT]);
