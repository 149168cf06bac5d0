/* --build: the user's own command, run on every save. */
#pragma once

#include "base/scratch.h"
#include "pipeline/result.h"

/* A command that fails is a result: it leaves an error among the build's diagnostics. */
bool own_build_run(const Job *job, Build *build, GError **error);
/* Adds to the build's inputs what its code and its errors came from, and what that includes. */
void own_build_watch(const Job *job, Build *build);

/* A scratch copy of the job's tree, in which the command has run. */
typedef struct {
    Scratch *folder;
    char *artifact;
} RevisionCopy;

bool own_build_run_in_copy(const Job *job, Build *build, RevisionCopy *copy, GError **error);
void revision_copy_clear(RevisionCopy *copy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RevisionCopy, revision_copy_clear)
