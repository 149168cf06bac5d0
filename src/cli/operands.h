/* The words of a command line that are no options: revisions, files and folders. */
#pragma once

#include "cli/options.h"

bool operands_take(Options *options, char **words, GError **error);
