/* ptxas's line table gives some instructions a line that cannot have made them. */
#pragma once

#include "listing/kernel.h"

/* Gives each of those its true line where that is certain, and otherwise none. Where several
 * statements could have made it, it keeps the part of the inline chain that they all share. */
void origins_correct(Kernel *kernel, const Sources *sources);
