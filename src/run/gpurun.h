/* One run of the program, plain or under a tool, as its caller describes it. Everything that takes
 * one blocks; the viewer calls it on another thread. */
#pragma once

#include "pipeline/build.h"
#include "run/runoptions.h"

typedef enum { PHASE_BUILDING, PHASE_QUEUED, PHASE_RUNNING, PHASE_READING } Phase;

typedef struct {
    const RunOptions *options;
    const Build *build; /* of the code on screen */
    GCancellable *cancel;
    bool inherits_input;  /* unless the options name a file */
    bool inherits_output; /* the standard output only */
    void (*enter)(Phase phase, void *data);
    /* What the program and the tools print, in pieces of any size. */
    void (*print)(const char *bytes, size_t size, bool is_error, void *data);
    /* A sentence from cupane itself. */
    void (*note)(const char *text, void *data);
    void *data;
} GpuRun;

const char *phase_name(Phase phase);
void gpu_run_enter(const GpuRun *gpu_run, Phase phase);
void gpu_run_note(const GpuRun *gpu_run, const char *format, ...) G_GNUC_PRINTF(2, 3);
