/* How the user wants the program run. */
#pragma once

#include "base/idioms.h"

/* Paths are absolute. Any member may be NULL. */
typedef struct {
    char *program;   /* the user's own command, in place of a build */
    char *arguments; /* split as a shell would */
    char *input;     /* a file */
    char *launcher;  /* like "srun -p gpu"; blank for this machine */
    char *folder;    /* that the compute nodes can see */
    char *tools;     /* of compute-sanitizer, separated by commas */
    char *tool_flags;
    char *report; /* a profile to read in place of taking one */
    char *output; /* where to keep the profile that is taken */
    char *kernel; /* a pattern: what to profile */
} RunOptions;

RunOptions *run_options_copy(const RunOptions *options);
void run_options_free(RunOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunOptions, run_options_free)

bool run_options_has_launcher(const RunOptions *options);
/* Adds a tool's flag and its value, unless the tool's flags name it: it may not come twice. */
void run_options_add_default(GPtrArray *words, const RunOptions *options, const char *flag,
                             const char *value);
/* Adds the words of one of its texts, which may be NULL. `what` names it in an error. */
bool run_options_add_words(GPtrArray *words, const char *text, const char *what, GError **error);
