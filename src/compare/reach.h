/* The files of a revision that a source appears to include, found without preprocessing. */
#pragma once

#include "git/revision.h"

typedef struct Reach Reach;

/* `folders` is the search path. */
Reach *reach_new(const GPtrArray *folders);
void reach_free(Reach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reach, reach_free)

/* A hash of those files' names and contents: it changes with any commit that touches one. */
uint64_t reach_version(Reach *reach, Revision *revision, const char *unit);
