/* A twin is a renamed copy of a kernel, as a function that returns auto. Naming its type makes the
 * compiler instantiate its body there and then, with all the classes that it uses. A compiler that
 * has read a twin ahead of a save has that work behind it. */
#pragma once

#include "pipeline/alone/outline.h"

/* Lines to go just before the kernel's definition. `arguments` is like "<128, 8>". */
char *twin_write(const Declaration *kernel, const char *arguments);
