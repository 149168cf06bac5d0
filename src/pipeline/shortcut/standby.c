#include "pipeline/shortcut/standby.h"

#include "base/file.h"
#include "base/task.h"
#include "base/words.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum { IDLE_LIMIT_MINUTES = 5, MEMORY_LIMIT_KIB = 4096 * 1024, CANCEL_CHECK_MS = 5 };

/* Of all that wait. */
static int parked_kibibytes;

typedef enum { WARMING, PARKED, CLAIMED, RELEASED, GONE } Phase;

struct Standby {
    char **argv, **environment, *directory;
    Scratch *folder;
    Parker park;
    void *data;
    int niceness;
    bool has_no_data;

    GThread *thread;
    GCancellable *stop;
    GMutex lock;
    GCond changed;
    Phase phase;
    Output output;
    bool is_complete;
};

static bool wait_for_state(GPid pid, int options, siginfo_t *state)
{
    /* WNOWAIT leaves the exit status for whoever reaps it. */
    state->si_pid = 0;
    int result;
    while ((result = waitid(P_PID, (id_t)pid, state, options | WEXITED | WNOWAIT)) < 0 &&
           errno == EINTR)
        continue;
    return result == 0;
}

bool process_stop(GPid pid)
{
    siginfo_t state;
    return kill(pid, SIGSTOP) == 0 && wait_for_state(pid, WSTOPPED, &state) &&
           state.si_code == CLD_STOPPED;
}

bool process_await(GPid pid, bool (*has_arrived)(GPid pid, void *data), void *data,
                   GCancellable *stop)
{
    enum { PATIENCE_SECONDS = 120, POLL_MICROSECONDS = 700 };
    gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    while (!has_arrived(pid, data)) {
        if (g_cancellable_is_cancelled(stop) || !process_is_running(pid) ||
            g_get_monotonic_time() > deadline)
            return false;
        g_usleep(POLL_MICROSECONDS);
    }
    return true;
}

static int resident_kibibytes(GPid pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
    char status[4096] = "";
    file_peek(path, status, sizeof status - 1);
    const char *resident = strstr(status, "VmRSS:");
    return resident ? (int)g_ascii_strtoull(resident + strlen("VmRSS:"), NULL, 10) : 0;
}

static void enter(Standby *standby, Phase phase)
{
    standby->phase = phase;
    g_cond_broadcast(&standby->changed);
}

static bool wait_for_release(Standby *standby)
{
    gint64 deadline = g_get_monotonic_time() + IDLE_LIMIT_MINUTES * G_TIME_SPAN_MINUTE;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&standby->lock);
    enter(standby, PARKED);
    while (standby->phase != RELEASED && !g_cancellable_is_cancelled(standby->stop)) {
        if (standby->phase == CLAIMED)
            g_cond_wait(&standby->changed, &standby->lock);
        else if (!g_cond_wait_until(&standby->changed, &standby->lock, deadline) &&
                 standby->phase == PARKED)
            break;
    }
    if (standby->phase != RELEASED)
        enter(standby, GONE);
    return standby->phase == RELEASED;
}

static bool supervise(GPid pid, void *data)
{
    Standby *standby = data;
    if (!standby->park(pid, standby->data, standby->stop))
        return false;
    int size = resident_kibibytes(pid);
    bool fits = g_atomic_int_add(&parked_kibibytes, size) + size <= MEMORY_LIMIT_KIB;
    bool is_released = fits && wait_for_release(standby);
    g_atomic_int_add(&parked_kibibytes, -size);
    /* Stopping first also interrupts a call that it is blocked in, which then starts anew. */
    return is_released && process_stop(pid) && kill(pid, SIGCONT) == 0;
}

static void *keep(void *data)
{
    Standby *standby = data;
    Command command = {.argv = (const char *const *)standby->argv,
                       .directory = standby->directory,
                       .environment = standby->environment,
                       .has_no_data = standby->has_no_data,
                       .niceness = standby->niceness,
                       .supervise = supervise,
                       .supervisor = standby};
    bool is_complete = process_run(&command, standby->stop, &standby->output, NULL);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&standby->lock);
    standby->is_complete = is_complete && !standby->output.signal;
    enter(standby, GONE);
    return NULL;
}

Standby *standby_start(const Command *command, Scratch *folder, Parker park, void *data)
{
    Standby *standby = g_new(Standby, 1);
    *standby = (Standby){.argv = g_strdupv((char **)command->argv),
                         .environment = g_strdupv(command->environment),
                         .directory = g_strdup(command->directory),
                         .folder = folder,
                         .park = park,
                         .data = data,
                         .niceness = command->niceness,
                         .has_no_data = command->has_no_data,
                         .stop = g_cancellable_new()};
    g_mutex_init(&standby->lock);
    g_cond_init(&standby->changed);
    standby->thread = thread_start("standby", keep, standby);
    if (!standby->thread)
        g_clear_pointer(&standby, standby_free);
    return standby;
}

Standby *standby_start_step(const Compilation *compilation, const GPtrArray *words, Scratch *folder,
                            Parker park, void *data)
{
    g_auto(GStrv) argv = words_to_strv(words);
    g_auto(GStrv) environment = plan_environment(compilation->plan, folder);
    Command command = {.argv = (const char *const *)argv,
                       .directory = compilation->recipe->directory,
                       .environment = environment,
                       .has_no_data = true,
                       .niceness = compilation->niceness};
    return standby_start(&command, folder, park, data);
}

void standby_free(Standby *standby)
{
    if (!standby)
        return;
    g_cancellable_cancel(standby->stop);
    g_mutex_lock(&standby->lock);
    g_cond_broadcast(&standby->changed);
    g_mutex_unlock(&standby->lock);
    if (standby->thread)
        g_thread_join(standby->thread);

    output_clear(&standby->output);
    g_cond_clear(&standby->changed);
    g_mutex_clear(&standby->lock);
    g_object_unref(standby->stop);
    scratch_free(standby->folder);
    g_free(standby->directory);
    g_strfreev(standby->environment);
    g_strfreev(standby->argv);
    g_free(standby);
}

const char *standby_folder(const Standby *standby)
{
    return standby->folder;
}

bool standby_is_alive(Standby *standby)
{
    if (!standby)
        return false;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&standby->lock);
    return standby->phase < CLAIMED;
}

bool standby_is_parked(Standby *standby)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&standby->lock);
    return standby->phase == PARKED;
}

static void wait_while(Standby *standby, Phase phase, GCancellable *cancel)
{
    while (standby->phase == phase && !g_cancellable_is_cancelled(cancel))
        g_cond_wait_until(&standby->changed, &standby->lock,
                          g_get_monotonic_time() + CANCEL_CHECK_MS * G_TIME_SPAN_MILLISECOND);
}

bool standby_claim(Standby *standby, GCancellable *cancel)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&standby->lock);
    wait_while(standby, WARMING, cancel);
    if (standby->phase != PARKED || g_cancellable_is_cancelled(cancel))
        return false;
    enter(standby, CLAIMED);
    return true;
}

void standby_release(Standby *standby)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&standby->lock);
    if (standby->phase == CLAIMED)
        enter(standby, RELEASED);
}

bool standby_finish(Standby *standby, GCancellable *cancel, Output *output)
{
    standby_release(standby);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&standby->lock);
    wait_while(standby, RELEASED, cancel);
    if (standby->phase != GONE || !standby->is_complete)
        return false;
    *output = standby->output;
    standby->output = (Output){0};
    return true;
}
