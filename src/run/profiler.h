/* Gets a profile: by running the program under ncu, or from the order's report. */
#pragma once

#include "run/profile.h"
#include "run/trial.h"

Profile *profiler_run(const Trial *trial, GError **error);
/* The GPU that the order's report was taken on, like 90; 0 if it does not say. */
unsigned profiler_report_gpu(const Trial *trial);
