/* Child processes. None goes through a shell, each leads its own process group so that its
 * children can be killed with it, and each dies with the thread that started it. */
#pragma once

#include "base/error.h"
#include "base/resources.h"

typedef struct {
    const char *const *argv;
    const char *directory; /* NULL: the current one */
    char **environment;    /* NULL: ours; else its PATH finds the program */
    int time_limit_ms;     /* 0: that of any compiler, or none if it is ended gently */
    bool has_data_on_err;  /* so as much of it is taken as of the standard output */
    bool has_no_data;      /* so as little is taken of the standard output as of the errors */
    bool is_ended_gently;  /* when cancelled it gets SIGTERM, and time to tidy up */
    /* Optional: called once it runs, before its output is read. False kills it. */
    bool (*supervise)(GPid pid, void *supervisor);
    void *supervisor;
    bool inherits_input, inherits_output;
    /* Optional: gets the output as it comes, and none is kept. */
    void (*hear)(const char *bytes, size_t size, bool is_error, void *hearer);
    void *hearer;
    const GPtrArray *words; /* in place of argv */
    int niceness;           /* the least that the child runs with */
} Command;

typedef struct {
    GBytes *out;
    GBytes *err;
    bool succeeded;
    int signal; /* that ended it, or 0 */
} Output;

void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

/* Runs a command to its end, whatever its exit status, and kills what it leaves running. Fails if
 * it cannot start, is cancelled, outlasts its limit or prints without end. */
bool process_run(const Command *command, GCancellable *cancel, Output *output, GError **error);
/* The standard output of a command that must succeed; else its complaint becomes the error. */
GBytes *process_capture(const Command *command, GCancellable *cancel, GError **error);

/* Of a child. Leaves its exit status for whoever reaps it. */
bool process_is_running(GPid pid);

/* A GSpawnChildSetupFunc for a child that shares the terminal: it is hung up on if cupane ends. */
void process_end_with_parent(void *unused);

/* For the way out: ends every child, and every one started afterwards. */
void process_kill_all(void);
