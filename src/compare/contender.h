/* One side of a comparison: a request, built from the working tree or from a revision. */
#pragma once

#include "build/build.h"
#include "diff/align.h"
#include "git/objects.h"

#define WORKING_TREE_TITLE "the working tree"

typedef struct {
    Request *request;
    char *revision; /* anything git accepts, or INDEX_REVISION; NULL for the working tree */
    char *stand_in; /* in place of a revision: a file with the text that the request's is to have */
    char *title;    /* for people */

    /* The outcome: a build that has SASS, or else an error. */
    Build *build;
    GError *error;
    GPtrArray *notes; /* what the user must be told of it */
} Contender;

/* A NULL title names the revision. */
Contender *contender_new(const Request *request, const char *revision, const char *title);
/* For a build that exists already. */
Contender *contender_of_build(Build *build, const char *title);
void contender_free(Contender *contender);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contender, contender_free)

/* `repository` is opened for the occasion if NULL. Does nothing the second time. */
void contender_build(Contender *contender, Repository *repository, GCancellable *cancel);
/* Both at the same time. Either may be NULL. */
void contenders_build(Contender *const sides[SIDE_COUNT], GCancellable *cancel);

/* "REV", "A..B" or "A...B" as git diff reads them. The new revision may come out NULL. */
void split_range(const char *range, char *revisions[SIDE_COUNT]);
/* The architecture, toolkit and flags that it was built with. */
char *contender_describe_flags(const Contender *contender);
