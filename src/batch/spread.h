/* Builds a batch through a launcher. Every task that the launcher starts runs the same command line
 * as a worker, and takes units from a list in the job's folder until none is left. */
#pragma once

#include "batch/batch_build.h"
#include "run/gpurun.h"

/* `command` is a shell command that comes to batch_work. A unit that no task finished has failed.
 */
bool batch_spread(Batch *batch, const RunOptions *options, const char *command,
                  BatchProgress progress, void *data, GError **error);

/* The job's folder in a worker, and NULL in any other program. */
const char *batch_worker_folder(void);
/* The request's architecture must be guessed as the host that started the job guessed it. */
void batch_prepare_worker(Request *request);
bool batch_work(Batch *batch, GError **error);
