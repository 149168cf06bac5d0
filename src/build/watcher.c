#include "build/watcher.h"

#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"

#include <sys/inotify.h>

#include <inotifytools/inotifytools.h>
#include <string.h>

/* Each second the poll looks at the files changed lately and at this many of the rest. */
enum { POLL_SECONDS = 1, POLL_BATCH = 96, RECENT_LIMIT = 16 };
/* An editor that saves by renaming leaves the file missing for a moment. */
static const gulong missing_grace = 100 * G_TIME_SPAN_MILLISECOND;

struct Watcher {
    void (*changed)(void *data);
    void *data;
    GThread *thread;
    Scratch *doorbell; /* a watched folder: the library offers no other way to wake its thread */

    GMutex lock; /* for these three */
    Inputs *next;
    bool is_stopping;
    unsigned notice;

    Inputs *files;            /* as last seen, the latest to change first */
    GHashTable *link_targets; /* names under which a linked file is really saved */
    GHashTable *folders;
    bool has_events;
    unsigned poll_position;
};

static gboolean deliver(void *data)
{
    Watcher *watcher = data;
    g_mutex_lock(&watcher->lock);
    watcher->notice = 0;
    g_mutex_unlock(&watcher->lock);
    watcher->changed(watcher->data);
    return G_SOURCE_REMOVE;
}

static void notify(Watcher *watcher)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&watcher->lock);
    if (!watcher->notice && !watcher->is_stopping)
        watcher->notice = g_idle_add_full(G_PRIORITY_DEFAULT, deliver, watcher, NULL);
}

static bool has_changed(Watcher *watcher, unsigned index)
{
    Input *input = &g_array_index(watcher->files->all, Input, index);
    for (int look = 0; look < 2; look++) {
        char *stamp;
        if (input_is_current(input, NULL, &stamp)) {
            g_free(input->stamp);
            input->stamp = stamp;
            return false;
        }
        if (look > 0 || g_file_test(input->path, G_FILE_TEST_EXISTS))
            break;
        g_usleep(missing_grace);
    }
    /* Take it afresh and move it to the front. */
    GArray *all = watcher->files->all;
    g_bytes_unref(inputs_add(watcher->files, NULL, input->path, input->kind));
    g_array_remove_index_fast(all, index);
    Input fresh = g_array_index(all, Input, index);
    memmove(&g_array_index(all, Input, 1), all->data, index * sizeof fresh);
    g_array_index(all, Input, 0) = fresh;
    return true;
}

static void check_range(Watcher *watcher, unsigned first, unsigned count, const char *name)
{
    bool any = false;
    for (unsigned i = first; i < watcher->files->all->len && i - first < count; i++)
        if (!name || g_str_equal(name, path_name(inputs_at(watcher->files, i)->path)))
            any |= has_changed(watcher, i);
    if (any)
        notify(watcher);
}

/* A save from another NFS host raises no event. */
static void poll_some(Watcher *watcher)
{
    if (watcher->poll_position < RECENT_LIMIT || watcher->poll_position >= watcher->files->all->len)
        watcher->poll_position = RECENT_LIMIT;
    check_range(watcher, 0, RECENT_LIMIT, NULL);
    check_range(watcher, watcher->poll_position, POLL_BATCH, NULL);
    watcher->poll_position += POLL_BATCH;
}

/* Folders, because a watch on a file dies with the first save by rename. Where watches have run
 * out, the poll still notices. */
static void watch_folder_of(Watcher *watcher, const char *path, GHashTable *tried)
{
    char *folder = g_path_get_dirname(path);
    if (!g_hash_table_add(tried, folder) || !watcher->has_events)
        return;
    /* The library leaks when a folder is watched twice. */
    g_autofree char *real = path_resolve(folder, NULL);
    if (!g_hash_table_contains(watcher->folders, real) &&
        inotifytools_watch_file(real, IN_CLOSE_WRITE | IN_MOVED_TO))
        g_hash_table_add(watcher->folders, g_steal_pointer(&real));
}

static void adopt(Watcher *watcher, const Inputs *inputs)
{
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_array_set_size(watcher->files->all, 0);
    for (unsigned i = 0; i < inputs->all->len; i++) {
        Input copy = *inputs_at(inputs, i);
        if (!input_is_watched(&copy))
            continue;
        copy.path = g_strdup(copy.path);
        copy.stamp = g_strdup(copy.stamp);
        g_array_append_val(watcher->files->all, copy);
        watch_folder_of(watcher, copy.path, tried);
        if (copy.kind != INPUT_PROBE && g_file_test(copy.path, G_FILE_TEST_IS_SYMLINK)) {
            g_autofree char *target = path_resolve(copy.path, NULL);
            watch_folder_of(watcher, target, tried);
            g_hash_table_add(watcher->link_targets, g_strdup(path_name(target)));
        }
    }
    check_range(watcher, 0, G_MAXUINT, NULL);
}

static void wait_for_event(Watcher *watcher)
{
    if (!watcher->has_events) {
        g_usleep(G_USEC_PER_SEC / 10);
        return;
    }
    const struct inotify_event *event = inotifytools_next_events(POLL_SECONDS, 1);
    if (!event)
        return;
    const char *removed =
        event->mask & IN_IGNORED ? inotifytools_filename_from_wd(event->wd) : NULL;
    if (removed) {
        g_autofree char *folder = path_tidy(removed);
        g_hash_table_remove(watcher->folders, folder);
    }
    const char *name = event->len ? event->name : "";
    bool is_vague = event->wd < 0 || g_hash_table_contains(watcher->link_targets, name);
    check_range(watcher, 0, G_MAXUINT, is_vague ? NULL : name);
}

static void *watch(void *data)
{
    Watcher *watcher = data;
    g_autoptr(Scratch) doorbell = scratch_new(NULL);
    watcher->has_events =
        doorbell && inotifytools_initialize() && inotifytools_watch_file(doorbell, IN_CLOSE_WRITE);
    for (gint64 polled_at = g_get_monotonic_time();; wait_for_event(watcher)) {
        g_mutex_lock(&watcher->lock);
        g_autoptr(Inputs) next = g_steal_pointer(&watcher->next);
        bool is_stopping = watcher->is_stopping;
        watcher->doorbell = is_stopping ? NULL : doorbell;
        g_mutex_unlock(&watcher->lock);
        if (is_stopping)
            break;
        if (next)
            adopt(watcher, next);
        if (g_get_monotonic_time() - polled_at >= POLL_SECONDS * G_TIME_SPAN_SECOND) {
            poll_some(watcher);
            polled_at = g_get_monotonic_time();
        }
    }
    inotifytools_cleanup();
    return NULL;
}

Watcher *watcher_new(void (*changed)(void *data), void *data)
{
    Watcher *watcher = g_new0(Watcher, 1);
    watcher->changed = changed;
    watcher->data = data;
    watcher->files = inputs_new();
    watcher->link_targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    watcher->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_mutex_init(&watcher->lock);
    watcher->thread = g_thread_new("watcher", watch, watcher);
    return watcher;
}

/* Called with the lock held. */
static void ring(Watcher *watcher)
{
    if (!watcher->doorbell)
        return;
    g_autofree char *bell = g_build_filename(watcher->doorbell, "bell", NULL);
    g_autoptr(GBytes) nothing = bytes_from_text("");
    file_write(bell, nothing, NULL);
}

void watcher_watch(Watcher *watcher, Inputs *inputs)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&watcher->lock);
    inputs_unref(watcher->next);
    watcher->next = inputs_ref(inputs);
    ring(watcher);
}

void watcher_free(Watcher *watcher)
{
    g_mutex_lock(&watcher->lock);
    watcher->is_stopping = true;
    if (watcher->notice)
        g_source_remove(watcher->notice);
    ring(watcher);
    g_mutex_unlock(&watcher->lock);

    g_thread_join(watcher->thread);
    inputs_unref(watcher->next);
    inputs_unref(watcher->files);
    g_hash_table_unref(watcher->link_targets);
    g_hash_table_unref(watcher->folders);
    g_mutex_clear(&watcher->lock);
    g_free(watcher);
}
