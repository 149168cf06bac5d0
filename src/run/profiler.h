/* Gets a profile: by running the program under ncu, or from the options' report. */
#pragma once

#include "run/gpurun.h"
#include "run/profile.h"

Profile *profiler_run(const GpuRun *gpu_run, GError **error);
