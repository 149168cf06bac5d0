/* From a command line to its options, checked against each other. */
#pragma once

#include "cli/options.h"

/* Reads the settings too. Prints the help and exits if asked to. */
Options *options_parse(char **argv, GError **error);
