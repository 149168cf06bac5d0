/* A hash of preprocessed text that leaves out where its lines are. Two texts that agree in it
 * compile to the same instructions. */
#pragma once

#include "pipeline/stage/compilation.h"

char *code_key(const Compilation *compilation);
