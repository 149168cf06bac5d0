/* Runs the program with no tool around it. */
#pragma once

#include "run/gpurun.h"

/* `status` receives the program's. A failure of the program is noted, and is no error. */
bool plain_run(const GpuRun *gpu_run, int *status, GError **error);
