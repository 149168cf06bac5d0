/* The plain run. */
#pragma once

#include "run/gpurun.h"

/* `status` receives the program's. A failure of the program is noted, and is no error. */
bool execute(const GpuRun *gpu_run, int *status, GError **error);
