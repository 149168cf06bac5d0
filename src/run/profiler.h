/* Gets a profile: by running the program under ncu, or from the order's report. */
#pragma once

#include "run/profile.h"
#include "run/trial.h"

Profile *profiler_run(const Trial *trial, GError **error);
