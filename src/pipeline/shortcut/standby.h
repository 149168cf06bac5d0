/* A program started ahead of its input. It has a thread of its own to look after it, dies with
 * cupane, and is dropped when it has waited some minutes or would take all that wait over 4 GiB. */
#pragma once

#include "base/process.h"
#include "base/scratch.h"
#include "pipeline/stage/compilation.h"

typedef struct Standby Standby;

/* On the standby's thread: sees the process to where it can wait. `stop` means give up. */
typedef bool (*Parker)(GPid pid, void *data, GCancellable *stop);

/* Copies the command and takes the folder. `data` must outlive the standby.
 * NULL if no thread can be had. */
Standby *standby_start(const Command *command, Scratch *folder, Parker park, void *data);
/* The same for a command of the compilation's plan. */
Standby *standby_start_step(const Compilation *compilation, const GPtrArray *words, Scratch *folder,
                            Parker park, void *data);
void standby_free(Standby *standby);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Standby, standby_free)

const char *standby_folder(const Standby *standby);
/* False once it has failed or been dropped. */
bool standby_is_alive(Standby *standby);
bool standby_is_parked(Standby *standby);
/* Waits until it is parked, and keeps it from being dropped. Its input may then be put in place. */
bool standby_claim(Standby *standby, GCancellable *cancel);
/* After a claim: lets it run on. */
void standby_release(Standby *standby);
/* The same, and waits for its end. False if it did not end by itself. */
bool standby_finish(Standby *standby, GCancellable *cancel, Output *output);

/* For parkers. Both are false if the process has ended. */
bool process_await(GPid pid, bool (*has_arrived)(GPid pid, void *data), void *data,
                   GCancellable *stop);
bool process_stop(GPid pid);
