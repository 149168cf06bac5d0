#include "base/scratch.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

static GMutex lock;
static char *root;
static bool is_shut_down;
static GPid janitor;
static int janitor_pipe = -1;

static void leave_session(void *unused G_GNUC_UNUSED)
{
    setsid();
}

/* The janitor waits for its input to close, which happens even when cupane is killed outright.
 * A dying compiler may still add a file, hence the second try. */
static bool start_janitor(char *folder, GError **error)
{
    char script[] = "trap '' HUP INT TERM; read -r _; command -p rm -rf -- \"$1\" || "
                    "{ command -p sleep 1; command -p rm -rf -- \"$1\"; }";
    char *argv[] = {"/bin/sh", "-c", script, "janitor", folder, NULL};
    return g_spawn_async_with_pipes(
        "/", argv, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
        leave_session, NULL, &janitor, &janitor_pipe, NULL, NULL, error);
}

static char *make_folder(const char *parent, const char *pattern, GError **error)
{
    g_autofree char *folder = g_build_filename(parent, pattern, NULL);
    if (g_mkdtemp(folder))
        return g_steal_pointer(&folder);
    fail(error, "cannot create a folder in %s: %s; set TMPDIR to a folder with room to write",
         parent, g_strerror(errno));
    return NULL;
}

Scratch *scratch_new(GError **error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (is_shut_down) {
        fail(error, "shutting down");
        return NULL;
    }
    if (!root) {
        g_autofree char *temporary = path_resolve(g_get_tmp_dir(), NULL);
        g_autofree char *folder = make_folder(temporary, "cupane-XXXXXX", error);
        if (!folder)
            return NULL;
        if (!start_janitor(folder, error)) {
            rmdir(folder);
            return NULL;
        }
        root = g_steal_pointer(&folder);
    }
    /* A cleaner of old temporary files may have taken it from a long-running viewer. */
    g_mkdir_with_parents(root, 0700);
    return make_folder(root, "XXXXXX", error);
}

void scratch_free(Scratch *scratch)
{
    if (scratch)
        file_remove_tree(scratch);
    g_free(scratch);
}

void scratch_shut_down(void)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    is_shut_down = true;
    if (!root)
        return;
    close(janitor_pipe);
    waitpid(janitor, NULL, 0);
    g_clear_pointer(&root, g_free);
}
