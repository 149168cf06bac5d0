/* What run, check, profile and debug share: a run that is watched from the shell. */
#pragma once

#include "cli/options.h"
#include "run/gpurun.h"

/* With `has_results`, the standard output is cupane's, and the program's goes to the errors. */
GpuRun gpu_run_for_shell(const Options *options, const Build *build, bool has_results);
/* This very command, for a shell on a node: without its launcher, and with `option` if any. */
char *own_command_line(const Options *options, const char *option);
/* For a run that needs no listing: a build with only its recipe. Prints the reason for NULL. */
Build *recipe_for_shell(const Options *options);
