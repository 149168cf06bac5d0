/* Runs a Python file, and learns from that how its Triton kernels are specialised. */
#pragma once

#include "run/gpurun.h"

/* For the shell. With `records`, the launches are listed in the job's folder. */
char *script_command(const GpuRun *gpu_run, bool records, const char *folder, GError **error);
/* Afterwards: keeps those for later builds. */
bool script_keep_launches(const GpuRun *gpu_run, const char *folder, GError **error);
