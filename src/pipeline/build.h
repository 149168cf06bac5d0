/* The one way from a request to a listing. It blocks; the viewer calls it on another thread. */
#pragma once

#include "pipeline/result.h"

/* Returns NULL only if cancelled. */
Build *build_run(const Job *job);
/* A build with only its recipe, for running the program. The user's own command is run. */
Build *build_prepare(const Request *request, GError **error);
/* What need not delay the listing: writes the cache, and gets the shortcuts ready for the next.
 * It may nice the calling thread. */
void build_settle(const Job *job, Build *build);
