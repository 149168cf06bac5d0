#include "run/gpurun.h"

#include "base/words.h"

const char *phase_name(Phase phase)
{
    return WORDS("building the program", "queued", "running", "reading the results")[phase];
}

void gpu_run_enter(const GpuRun *gpu_run, Phase phase)
{
    gpu_run->enter(phase, gpu_run->data);
}

void gpu_run_note(const GpuRun *gpu_run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gpu_run->note(text, gpu_run->data);
}
