#include "cli/commands.h"
#include "cli/run_console.h"
#include "run/plainrun.h"

ExitStatus command_run(const Options *options)
{
    g_autoptr(Build) build = recipe_for_shell(options);
    if (!build)
        return EXIT_TROUBLE;
    GpuRun gpu_run = gpu_run_for_shell(options, build, false);
    g_autoptr(GError) error = NULL;
    int status;
    if (!plain_run(&gpu_run, &status, &error))
        return report_trouble(error);
    return status ? EXIT_DIFFERENT : EXIT_OK;
}
