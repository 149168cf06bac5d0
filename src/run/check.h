/* Runs the program under compute-sanitizer, and puts each fault on its instruction. */
#pragma once

#include "run/fault.h"
#include "run/gpurun.h"

/* An array of Fault, which point into the build's listing. It is empty only if every tool saw the
 * program through. */
GPtrArray *check_run(const GpuRun *gpu_run, GError **error);
