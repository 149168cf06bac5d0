#include "report/check.h"
#include "cli/commands.h"
#include "cli/kernels.h"
#include "cli/run.h"

ExitStatus command_check(const Options *options)
{
    g_auto(KernelSet) set = {0};
    if (!kernel_set_build(options, options->request, &set))
        return EXIT_TROUBLE;
    GpuRun gpu_run = gpu_run_for_shell(options, set.build, true);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) faults = check_run(&gpu_run, &error);
    if (!faults)
        return report_trouble(error);
    print_faults(faults, set.build->listing, options->report.json);
    return faults->len ? EXIT_DIFFERENT : EXIT_OK;
}
