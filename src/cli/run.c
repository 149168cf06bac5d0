#include "cli/bystander.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "run/execute.h"

ExitStatus command_run(const Options *options)
{
    g_autoptr(Build) build = recipe_for_shell(options);
    if (!build)
        return EXIT_TROUBLE;
    Trial trial = trial_for_shell(options, build, false);
    g_autoptr(GError) error = NULL;
    int status;
    if (!execute(&trial, &status, &error))
        return report_trouble(error);
    return status ? EXIT_DIFFERENT : EXIT_OK;
}
