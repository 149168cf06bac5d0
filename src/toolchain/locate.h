/* Where CUDA's programs are installed. */
#pragma once

#include "base/idioms.h"

/* Every copy of a program such as "nvcc", the preferred one first. $CUPANE_CUDA_PATH, a list of
 * toolkit folders, replaces the usual places. */
GPtrArray *find_cuda_programs(const char *name);
/* The program in a toolkit's folder or in its bin/, or NULL. */
char *find_program_in(const char *folder, const char *name);
/* As a shell would find it, but never through a relative folder of PATH. NULL if there is none. */
char *find_installed_program(const char *name);
/* The environment modules that would provide a toolkit, like "cuda/12.4", the newest first. */
GPtrArray *find_cuda_modules(void);
