/* A session of cuda-gdb. The caller gives it the terminal. */
#pragma once

#include "run/program.h"

typedef struct {
    const char *path; /* interned */
    unsigned line;
} SourcePlace;

/* An array of SourcePlace . */
GArray *source_places_new(void);
void source_places_add(GArray *places, const char *path, unsigned line);

typedef struct {
    Program program;
    char **argv;
} Debugger;

/* Builds the program with -G. With no breakpoints it will stop where each kernel begins. */
Debugger *debugger_prepare(const GpuRun *gpu_run, const GArray *breakpoints, GError **error);
void debugger_free(Debugger *debugger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Debugger, debugger_free)

/* Afterwards: the frames (SourcePlace) of the last stop, the innermost first. If there are none,
 * it fails where the job, the GPU or cuda-gdb is to blame. */
GArray *debugger_last_stop(const Debugger *debugger, const GpuRun *gpu_run, GError **error);
