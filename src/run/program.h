/* The program to run: the user's own, or one built from the recipe of the code on screen. */
#pragma once

#include "run/launcher.h"

typedef enum {
    FOR_RUNNING,   /* with PTX as well, so that a newer GPU can run it */
    FOR_MEASURING, /* with nothing but the code on screen */
    FOR_DEBUGGING, /* with -G */
} Purpose;

typedef struct {
    Scratch *folder; /* the job's */
    char *command;   /* for the shell, with its arguments */
    char *path;      /* of the executable; NULL if the command is more than one */
    bool is_ours;
} Program;

bool program_prepare(const GpuRun *gpu_run, Purpose purpose, Program *program, GError **error);
void program_clear(Program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

/* Whether a GPU can run code for that target as it is. */
bool target_runs_on(const Target *target, unsigned gpu);
/* Fails, with the remedy, if there was no GPU, or one that cannot run the code on screen. */
bool program_check_gpu(const GpuRun *gpu_run, const JobResult *result, GError **error);
/* "the program crashed …" and the like; NULL after a success. */
char *program_describe_status(int status);
