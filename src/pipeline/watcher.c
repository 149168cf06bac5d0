#include "pipeline/watcher.h"

#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/task.h"
#include "base/words.h"

#include <sys/inotify.h>

#include <inotifytools/inotifytools.h>
#include <string.h>

/* Each second the poll looks at the files changed lately, and then at all the rest. On a disk too
 * slow for that it stops when its time is up, and goes on from there a second later. */
enum { POLL_SECONDS = 1, POLL_BUDGET_MS = 100, RECENT_LIMIT = 16, LINK_LIMIT = 40 };
/* An editor that saves by renaming leaves the file missing for a moment. */
static const gulong missing_grace = 100 * G_TIME_SPAN_MILLISECOND;

struct Watcher {
    void (*changed)(void *data);
    void *data;
    GThread *thread;
    unsigned timer;    /* polls in the main context where no thread could be had */
    Scratch *doorbell; /* a watched folder: the library offers no other way to wake its thread */

    GMutex lock; /* for these three */
    Inputs *next;
    bool is_stopping;
    unsigned notice;

    Inputs *files;         /* as last seen, the latest to change first */
    GHashTable *waypoints; /* names of the links, their targets and the absent folders on the way */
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

/* Only the first file of many that are gone is waited for. */
static bool has_changed(Watcher *watcher, unsigned index, bool is_first)
{
    Input *input = &g_array_index(watcher->files->all, Input, index);
    for (int look = 0; look < 2; look++) {
        char *stamp;
        if (input_is_current(input, NULL, &stamp)) {
            g_free(input->stamp);
            input->stamp = stamp;
            return false;
        }
        if (look > 0 || !is_first || g_file_test(input->path, G_FILE_TEST_EXISTS))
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

/* Those with a given name, or all. */
static void check_files(Watcher *watcher, const char *name)
{
    bool any = false;
    for (unsigned i = 0; i < watcher->files->all->len; i++)
        if (!name || g_str_equal(name, path_name(inputs_at(watcher->files, i)->path)))
            any |= has_changed(watcher, i, !any);
    if (any)
        notify(watcher);
}

/* A save from another NFS host raises no event. */
static void poll_files(Watcher *watcher, int budget_ms)
{
    gint64 deadline = g_get_monotonic_time() + budget_ms * G_TIME_SPAN_MILLISECOND;
    unsigned count = watcher->files->all->len;
    bool any = false;
    for (unsigned i = 0; i < count; i++) {
        unsigned index = i;
        if (i >= RECENT_LIMIT)
            index = RECENT_LIMIT + watcher->poll_position++ % (count - RECENT_LIMIT);
        any |= has_changed(watcher, index, !any);
        if (i >= RECENT_LIMIT && g_get_monotonic_time() > deadline)
            break;
    }
    if (any)
        notify(watcher);
}

/* Watches the path's own folder or the nearest that exists, and that of each link on the way.
 * Folders, because a watch on a file dies with the first save by rename. Where watches have run
 * out, the poll still notices. */
static void watch_path(Watcher *watcher, const char *path, bool is_folder, GHashTable *seen,
                       int links)
{
    if (!path[0] || !path[1] || links > LINK_LIMIT || !g_hash_table_add(seen, g_strdup(path)))
        return;
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *target = g_file_read_link(path, NULL);
    bool is_waypoint =
        target || (links && !is_folder) || (is_folder && !g_file_test(path, G_FILE_TEST_IS_DIR));
    if (is_waypoint)
        g_hash_table_add(watcher->waypoints, g_strdup(path_name(path)));
    if ((is_waypoint || !is_folder) && g_hash_table_add(seen, g_strconcat(parent, "//", NULL))) {
        /* The library leaks when a folder is watched twice. */
        g_autofree char *real = path_resolve(parent, NULL);
        if (!g_hash_table_contains(watcher->folders, real) &&
            inotifytools_watch_file(real, IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE | IN_MOVE_SELF))
            g_hash_table_add(watcher->folders, g_steal_pointer(&real));
    }
    watch_path(watcher, parent, true, seen, links);
    if (target) {
        g_autofree char *next = path_normalise(target, parent);
        watch_path(watcher, next, is_folder, seen, links + 1);
    }
}

static void watch_and_check(Watcher *watcher)
{
    g_autoptr(GHashTable) seen = string_table_new(NULL);
    g_hash_table_remove_all(watcher->waypoints);
    for (unsigned i = 0; watcher->has_events && i < watcher->files->all->len; i++) {
        const Input *input = inputs_at(watcher->files, i);
        watch_path(watcher, input->path, input->kind == INPUT_LINK, seen, 0);
    }
    check_files(watcher, NULL);
}

/* Returns whether watcher_watch had been called since the last time. */
static bool adopt_next(Watcher *watcher)
{
    g_mutex_lock(&watcher->lock);
    g_autoptr(Inputs) next = g_steal_pointer(&watcher->next);
    g_mutex_unlock(&watcher->lock);
    if (!next)
        return false;
    g_array_set_size(watcher->files->all, 0);
    FOR_EACH_VALUE(const Input, input, next->all)
        if (input_is_watched(input))
            inputs_add_copy(watcher->files, input);
    watch_and_check(watcher);
    return true;
}

/* A file that has just been made is still empty; its closing follows. */
static bool is_unwritten(const struct inotify_event *event, const char *folder)
{
    if (event->mask != IN_CREATE || !folder)
        return false;
    g_autofree char *path = g_build_filename(folder, event->name, NULL);
    return !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static void start_events(Watcher *watcher, const char *doorbell)
{
    g_hash_table_remove_all(watcher->folders);
    watcher->has_events =
        doorbell && inotifytools_initialize() && inotifytools_watch_file(doorbell, IN_CLOSE_WRITE);
}

static void wait_for_event(Watcher *watcher, const char *doorbell)
{
    if (!watcher->has_events) {
        g_usleep(G_USEC_PER_SEC / 10);
        return;
    }
    const struct inotify_event *event = inotifytools_next_events(POLL_SECONDS, 1);
    const char *folder = event ? inotifytools_filename_from_wd(event->wd) : NULL;
    if (!event || is_unwritten(event, folder))
        return;
    const char *name = event->len ? event->name : "";
    bool is_waypoint = g_hash_table_contains(watcher->waypoints, name);
    bool has_moved_folder =
        event->mask & (IN_IGNORED | IN_MOVE_SELF) || (is_waypoint && event->mask & IN_ISDIR);
    bool is_vague = has_moved_folder || is_waypoint || event->wd < 0;
    if (has_moved_folder) {
        /* A watch goes with its folder, while the library knows it by its first name. */
        inotifytools_cleanup();
        start_events(watcher, doorbell);
    }
    if (is_vague)
        watch_and_check(watcher);
    else
        check_files(watcher, name);
}

static gboolean poll_without_thread(void *data)
{
    enum { FRAME_BUDGET_MS = 5 };
    if (!adopt_next(data))
        poll_files(data, FRAME_BUDGET_MS);
    return G_SOURCE_CONTINUE;
}

static void *watch(void *data)
{
    Watcher *watcher = data;
    g_autoptr(Scratch) doorbell = scratch_new(NULL);
    start_events(watcher, doorbell);
    for (gint64 polled_at = g_get_monotonic_time();; wait_for_event(watcher, doorbell)) {
        g_mutex_lock(&watcher->lock);
        bool is_stopping = watcher->is_stopping;
        watcher->doorbell = is_stopping ? NULL : doorbell;
        g_mutex_unlock(&watcher->lock);
        if (is_stopping)
            break;
        adopt_next(watcher);
        if (g_get_monotonic_time() - polled_at >= POLL_SECONDS * G_TIME_SPAN_SECOND) {
            poll_files(watcher, POLL_BUDGET_MS);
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
    watcher->waypoints = string_table_new(NULL);
    watcher->folders = string_table_new(NULL);
    g_mutex_init(&watcher->lock);
    watcher->thread = thread_start("watcher", watch, watcher);
    if (!watcher->thread)
        watcher->timer = g_timeout_add_seconds(POLL_SECONDS, poll_without_thread, watcher);
    return watcher;
}

/* Called with the lock held. */
static void ring(Watcher *watcher)
{
    if (watcher->doorbell)
        g_free(file_write_text_in(watcher->doorbell, "bell", "", NULL));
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

    if (watcher->thread)
        g_thread_join(watcher->thread);
    else
        g_source_remove(watcher->timer);
    inputs_unref(watcher->next);
    inputs_unref(watcher->files);
    g_hash_table_unref(watcher->waypoints);
    g_hash_table_unref(watcher->folders);
    g_mutex_clear(&watcher->lock);
    g_free(watcher);
}
