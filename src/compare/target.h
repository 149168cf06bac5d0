/* One side of a diff: a request, built from the working tree or from a revision. */
#pragma once

#include "compare/configuration.h"
#include "compare/overlay.h"
#include "diff/diff.h"
#include "pipeline/build.h"

#define WORKING_TREE_TITLE "the working tree"

typedef struct {
    Request *request;
    char *revision;     /* anything git accepts, or INDEX_REVISION; NULL for the working tree */
    char *overlay_file; /* in place of a revision: it holds the text for the request's file */
    char *title;        /* for people */
    /* Optional, on the old side: patterns for one kernel of each side, which alone are compared. */
    char *kernels[SIDE_COUNT];
    bool is_other_side; /* it takes the new side's builds */
    bool takes_every_arch;
    bool wants_only_keys;          /* see Job */
    const GPtrArray *preprocessed; /* likewise; borrowed */
    const char *repository_root;   /* optional, borrowed: for a file that may lie outside */
    Configurations *configurations;
    char *against; /* for the working tree: the revision that it is compared with, or NULL */
    /* Optional, borrowed: a symbol. The build is the cached one or that kernel alone, or else it is
     * cancelled. See glimpse.h. */
    const char *only_kernel;

    /* The result: a build that has SASS, or else an error. */
    Build *build;
    GPtrArray *builds;  /* that one first; with `takes_every_arch`, one for each architecture */
    Question question;  /* of trust, if it failed or assumes flags for want of an answer */
    bool assumes_flags; /* today's, though its build files are others */
    const char *stale_reason; /* why the database may not be the working tree's either, or NULL */
    char *state;              /* revision_state, when it was built */
    GError *error;
    GPtrArray *notes; /* what the user must be told of it */
} DiffTarget;

/* A NULL title names the revision. */
DiffTarget *diff_target_new(const Request *request, const char *revision, const char *title);
/* For a build that exists already. */
DiffTarget *diff_target_of_build(Build *build, const char *title);
void diff_target_free(DiffTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiffTarget, diff_target_free)

/* `repository` is opened for the occasion if NULL. Does nothing the second time. */
void diff_target_build(DiffTarget *target, Repository *repository, GCancellable *cancel);
/* Lets two sides, either of which may be NULL, share the work of configuring. */
void diff_targets_pair(DiffTarget *const sides[SIDE_COUNT], Configurations *configurations);
/* Both at the same time. Either may be NULL. */
void diff_targets_build(DiffTarget *const sides[SIDE_COUNT], GCancellable *cancel);
/* Whether each that exists has a build without error. */
bool diff_targets_are_built(DiffTarget *const sides[SIDE_COUNT]);
/* Of built sides. One that is NULL or has failed counts as having no kernels. */
Diff *diff_targets_compare(DiffTarget *const sides[SIDE_COUNT]);

/* A commit's tree, which runs a filter of the repository's config only if the user trusts it.
 * The target must outlive it. */
Revision *diff_target_open(DiffTarget *target, Repository *repository, const char *id);
/* What a target is built from: its revision or the disk, with the database of its build files. */
typedef struct {
    Tree *tree;
    Revision *revision;
    Overlay *overlay;
} TargetTree;

/* A failure is the target's error. */
bool diff_target_open_tree(DiffTarget *target, Repository *repository, TargetTree *tree);
void target_tree_clear(TargetTree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TargetTree, target_tree_clear)
/* Text that changes when its revision comes to mean something else, as HEAD does with a commit. */
char *revision_state(Repository *repository, const char *revision);
/* The architectures that either side also has, where only one of each was built. */
GPtrArray *diff_targets_unseen(DiffTarget *const sides[SIDE_COUNT]);
