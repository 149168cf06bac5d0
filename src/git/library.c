#include "git/library.h"

void git_library_start(void)
{
    static gsize is_started;
    if (g_once_init_enter(&is_started)) {
        git_libgit2_init();
        g_once_init_leave(&is_started, 1);
    }
}

bool git_fail(GError **error, const char *what)
{
    const git_error *reason = git_error_last();
    return fail(error, "%s: %s", what, reason ? reason->message : "libgit2 gave no reason");
}
