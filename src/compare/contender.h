/* One side of a comparison: a request, built from the working tree or from a revision. */
#pragma once

#include "build/build.h"
#include "diff/align.h"
#include "git/revision.h"

#define WORKING_TREE_TITLE "the working tree"

typedef struct {
    Request *request;
    char *revision; /* anything git accepts, or INDEX_REVISION; NULL for the working tree */
    char *stand_in; /* in place of a revision: a file with the text that the request's is to have */
    char *title;    /* for people */
    bool takes_every_arch;

    /* The outcome: a build that has SASS, or else an error. */
    Build *build;
    GPtrArray *builds; /* that one first; with `takes_every_arch`, one for each architecture */
    Question question; /* of trust, if a revision failed for want of an answer */
    char *state;       /* revision_state, when it was built */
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

/* A commit's tree, which runs a filter of the repository's config only if the user trusts it.
 * The contender must outlive it. */
Revision *contender_open(Contender *contender, Repository *repository, const char *id);
/* Text that changes when its revision comes to mean something else, as HEAD does with a commit. */
char *revision_state(Repository *repository, const char *revision);
