/* Runs shell commands where the GPU is: here, or through the options' launcher. They go into a
 * script, so that it does not matter whether a launcher splits its words again. */
#pragma once

#include "base/scratch.h"
#include "run/gpurun.h"

#define HOW_TO_REACH_A_GPU                                                                         \
    "name a launcher, as in --launcher 'srun -p gpu --gres=gpu:1', or in your settings"

/* The script's first words, by which a job that waits is told from one that runs. */
#define JOB_STARTED "cupane: the job has started"

/* A folder that the compute nodes can see. */
Scratch *launcher_folder_new(const RunOptions *options, GError **error);

/* Fails early for a tool that is not here, unless a node may have it. */
bool launcher_check_tool(const GpuRun *gpu_run, const char *tool, GError **error);

/* How the commands ended. */
typedef struct {
    int status;   /* as the shell has it */
    unsigned gpu; /* 90 for sm_90; 0 if there is none, or there are several kinds */
    bool has_gpu;
} JobResult;

/* Fails if the commands did not run to their end. `tool` (optional) is one of CUDA's programs,
 * which the commands find in $tool. The options' input is their standard input. */
bool launcher_run(const GpuRun *gpu_run, const char *folder, const char *tool, const char *commands,
                  JobResult *result, GError **error);
/* The same as a command line, for a caller who hands it the terminal. */
char **launcher_on_terminal(const GpuRun *gpu_run, const char *folder, const char *tool,
                            const char *commands, GError **error);
/* Afterwards, in either case. */
bool launcher_read_result(const char *folder, const char *tool, JobResult *result, GError **error);

/* What the job wrote in its folder under that name, without space around it; or "". */
char *launcher_read_file(const char *folder, const char *name);

/* A path of the user's as the job can reach it, quoted: a copy, if it lies on this host alone. */
char *launcher_share(const RunOptions *options, const char *folder, const char *path,
                     GError **error);
