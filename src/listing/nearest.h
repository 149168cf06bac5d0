/* Which kernels a line of source stands for. */
#pragma once

#include "listing/kernel.h"

/* Whether the line lies in its definition, or between two lines of its own body. */
bool kernel_spans_line(const Kernel *kernel, uint32_t file, uint32_t line);
/* Of an array of Kernel, those with SASS from the line; else those with PTX from it; else those
 * whose body is around it; else those with the closest code in that file. Empty if none has code
 * from the file. */
GPtrArray *kernels_nearest(const GPtrArray *kernels, uint32_t file, uint32_t line);
/* The first of those, or NULL. */
const Kernel *kernel_nearest(const GPtrArray *kernels, uint32_t file, uint32_t line);
