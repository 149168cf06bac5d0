#include "base/scratch.h"

#include "base/file.h"
#include "base/janitor.h"
#include "base/path.h"
#include "base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_NAME "lock"

static GMutex lock;
static GHashTable *roots; /* by parent */
static bool is_shut_down;

static char *make_folder(const char *parent, const char *pattern, GError **error)
{
    g_autofree char *folder = g_build_filename(parent, pattern, NULL);
    if (g_mkdtemp(folder))
        return g_steal_pointer(&folder);
    return fail_null(error, "cannot create a folder in %s: %s", parent, g_strerror(errno));
}

/* The lock is held until the program ends. It gets its name only once it is taken. */
static void hold(const char *root)
{
    g_autofree char *draft = g_build_filename(root, "draft", NULL);
    g_autofree char *path = g_build_filename(root, LOCK_NAME, NULL);
    int descriptor = open(draft, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        rename(draft, path);
}

static void sweep(const char *parent, const char *prefix)
{
    g_autofree char *pattern = g_strconcat(prefix, "??????", NULL);
    g_autoptr(GPtrArray) found = path_glob(parent, pattern);
    for (unsigned i = 0; i < found->len; i++) {
        struct stat status;
        if (lstat(found->pdata[i], &status) != 0 || !S_ISDIR(status.st_mode) ||
            status.st_uid != geteuid())
            continue;
        g_autofree char *path = g_build_filename(found->pdata[i], LOCK_NAME, NULL);
        int descriptor = open(path, O_RDWR | O_CLOEXEC);
        bool is_abandoned = descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0;
        if (descriptor >= 0)
            close(descriptor);
        if (is_abandoned)
            file_remove_tree(found->pdata[i]);
    }
}

static char *make_root(const char *parent, GError **error)
{
    /* A lock on a shared file system may hold on one host only, so each sweeps just its own. */
    g_autofree char *prefix = g_strdup_printf("cupane-%08x-", g_str_hash(g_get_host_name()));
    g_autofree char *pattern = g_strconcat(prefix, "XXXXXX", NULL);
    g_autofree char *real = path_resolve(parent, NULL);
    sweep(real, prefix);
    char *root = make_folder(real, pattern, error);
    if (root) {
        janitor_note_folder(root);
        hold(root);
    }
    return root;
}

Scratch *scratch_new_in(const char *parent, GError **error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (is_shut_down)
        return fail_null(error, "shutting down");
    roots = roots ? roots : string_table_new(g_free);
    char *root = g_hash_table_lookup(roots, parent);
    /* A cleaner of old temporary files may have taken it from a long-running viewer. */
    if (!root || access(root, W_OK) != 0) {
        if (!(root = make_root(parent, error)))
            return NULL;
        g_hash_table_insert(roots, g_strdup(parent), root);
    }
    return make_folder(root, "XXXXXX", error);
}

Scratch *scratch_new(GError **error)
{
    Scratch *scratch = scratch_new_in(g_get_tmp_dir(), error);
    if (!scratch)
        error_add_remedy(error, "set TMPDIR to a folder with room to write");
    return scratch;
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
    janitor_dismiss();
}
