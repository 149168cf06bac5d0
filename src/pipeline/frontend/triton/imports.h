/* The user's own Python files that a script may import, found without running it. */
#pragma once

#include "base/jsontext.h"
#include "pipeline/inputs.h"

/* Adds a file and what it imports to the inputs, and their texts to an object, by path. */
void imports_gather(const char *path, const char *script, Tree *tree, Inputs *inputs,
                    json_t *texts);
