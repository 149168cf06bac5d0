/* The source of code that is built already, and perhaps was built elsewhere. */
#pragma once

#include "pipeline/result.h"

/* Finishes the listing with its files as they are now. One that is gone is looked for beside the
 * artifact. The build is told of files that moved, are missing, or are newer than the code. */
void built_source_load(Listing *listing, Build *build);
/* For code that was built in a copy of a tree: its files get their own paths back. */
void built_source_load_copy(Listing *listing, const Build *build, Tree *tree, const char *copy);
