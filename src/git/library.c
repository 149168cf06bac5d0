#include "git/library.h"

void git_library_start(void)
{
    git_libgit2_init();
}

git_object *git_find(git_repository *handle, const char *revision, git_object_t type)
{
    g_autoptr(git_object) named = NULL;
    git_object *found = NULL;
    if (handle && git_revparse_single(&named, handle, revision) == 0)
        git_object_peel(&found, named, type);
    return found;
}

bool git_fail(GError **error, const char *what)
{
    const git_error *reason = git_error_last();
    return fail(error, "%s: %s", what, reason ? reason->message : "libgit2 gave no reason");
}
