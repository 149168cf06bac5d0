/* The built-in example, for --demo. */
#pragma once

#include "base/error.h"

/* Lays out the built-in example in a temporary folder, and returns the path of its main file. */
char *demo_create(GError **error);
