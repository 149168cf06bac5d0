/* Runs the compiler and the assembler of a plan. Source that does not compile is a result, which
 * sets `has_failed`, and no error. */
#pragma once

#include "base/process.h"
#include "pipeline/stage/compilation.h"

bool step_compile(Compilation *compilation, GError **error);
/* `more` (optional) are further words for ptxas. */
bool step_assemble(Compilation *compilation, const char *const *more, GError **error);
/* Takes what a compiler said, and the PTX that it left in a folder. */
bool step_take_ptx(Compilation *compilation, const Output *output, const char *folder,
                   GError **error);
