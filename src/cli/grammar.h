/* The table of options, from which --help is made. */
#pragma once

#include "cli/options.h"

/* Takes the options out of the words, and names the subcommand. Prints the help and exits if asked
 * to. */
bool grammar_parse(Options *options, char ***words, GError **error);
