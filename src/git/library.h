/* Starting libgit2, its errors, and automatic cleanup of its types. */
#pragma once

#include "base/error.h"

#include <git2.h>

/* Before any use of libgit2, on any thread. Only the first call takes longer than a frame. */
void git_library_start(void);
/* As fail, with libgit2's reason after `what`. */
bool git_fail(GError **error, const char *what);

/* NULL if there is no handle, or libgit2 cannot read it as that type. */
git_object *git_find(git_repository *handle, const char *revision, git_object_t type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_signature, git_signature_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_revwalk, git_revwalk_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
