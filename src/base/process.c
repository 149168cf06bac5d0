#include "base/process.h"

#include "base/file.h"
#include "base/janitor.h"
#include "base/path.h"
#include "base/words.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUT, ERR, STREAM_COUNT };
enum {
    DATA_LIMIT = 1024 * MIB,
    MESSAGE_LIMIT = 16 * MIB,
    TIDYING_TIME_MS = 2000,
    POLL_MS = 100,
    READ_SIZE = 65536,
    BUILD_TIME_LIMIT_S = 1800
};

typedef struct {
    const Command *command;
    const char *name;
    GPid pid;
    int pipes[STREAM_COUNT];
    GString *streams[STREAM_COUNT];
    bool is_tidying; /* so its children are waited for as well */
} Process;

static GMutex lock;
static GSList *running;
static gboolean is_closing;

typedef struct {
    pid_t parent;
    const Command *command;
} Birth;

static int ending_signal(const Command *command)
{
    return command->is_ended_gently ? SIGTERM : SIGKILL;
}

static void prepare_child(void *data)
{
    const Birth *birth = data;
    setsid();
    if (birth->command->niceness && birth->command->niceness > getpriority(PRIO_PROCESS, 0))
        setpriority(PRIO_PROCESS, 0, birth->command->niceness);
    prctl(PR_SET_PDEATHSIG, ending_signal(birth->command));
    if (getppid() != birth->parent)
        _exit(1);
}

void process_end_with_parent(void *unused G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGHUP);
}

static const char *program_name(const Command *command)
{
    return path_name(command->words ? command->words->pdata[0] : command->argv[0]);
}

static bool start(Process *process, GError **error)
{
    const Command *command = process->command;
    Birth birth = {.parent = getpid(), .command = command};
    g_auto(GStrv) argv =
        command->words ? words_to_strv(command->words) : g_strdupv((char **)command->argv);
    GSpawnFlags search = command->environment ? G_SPAWN_SEARCH_PATH_FROM_ENVP : G_SPAWN_SEARCH_PATH;
    GSpawnFlags input = command->inherits_input ? G_SPAWN_CHILD_INHERITS_STDIN : 0;
    if (!g_spawn_async_with_pipes(
            command->directory, argv, command->environment,
            G_SPAWN_DO_NOT_REAP_CHILD | search | input, prepare_child, &birth, &process->pid, NULL,
            command->inherits_output ? NULL : &process->pipes[OUT], &process->pipes[ERR], error)) {
        if (error && g_error_matches(*error, G_SPAWN_ERROR, G_SPAWN_ERROR_FORK))
            error_add_remedy(error, HOW_TO_GET_RESOURCES);
        return false;
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        process->streams[i] = g_string_new(NULL);

    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    running = g_slist_prepend(running, process);
    janitor_note_group(process->pid, command->is_ended_gently);
    if (is_closing)
        kill(-process->pid, SIGKILL);
    return true;
}

static bool read_some(Process *process, int stream, GError **error)
{
    char buffer[READ_SIZE];
    ssize_t size = read(process->pipes[stream], buffer, sizeof buffer);
    if (size > 0 && process->command->hear) {
        process->command->hear(buffer, (size_t)size, stream == ERR, process->command->hearer);
    } else if (size > 0) {
        g_string_append_len(process->streams[stream], buffer, size);
    } else if (size == 0 || errno != EINTR) {
        close(process->pipes[stream]);
        process->pipes[stream] = -1;
    }
    bool is_data =
        stream == OUT ? !process->command->has_no_data : process->command->has_data_on_err;
    size_t limit = is_data ? DATA_LIMIT : MESSAGE_LIMIT;
    if (process->streams[stream]->len > limit)
        return fail(error, "%s printed more than %zu MiB and was stopped", process->name,
                    limit / MIB);
    return true;
}

/* Only what is there now: a child that was left behind may write for ever. */
static bool read_rest(Process *process, GError **error)
{
    for (int i = 0; i < STREAM_COUNT; i++) {
        int waiting = 0;
        if (process->pipes[i] >= 0)
            ioctl(process->pipes[i], FIONREAD, &waiting);
        for (; waiting > 0; waiting -= READ_SIZE)
            if (!read_some(process, i, error))
                return false;
    }
    return true;
}

static gint64 now_ms(void)
{
    return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

/* The pipes do not tell when a command has ended: it may close them early, or leave them to a child
 * in the background. Such a child gets a moment, as it may be a filter with the last lines. */
static bool read_to_end(Process *process, int time_limit_ms, GCancellable *cancel, GError **error)
{
    gint64 began = now_ms(), ended = 0;
    GPollFD polled[STREAM_COUNT + 1] = {[STREAM_COUNT].fd = -1};
    g_cancellable_make_pollfd(cancel, &polled[STREAM_COUNT]);

    bool ok = true;
    for (int pause_ms = 0; ok;) {
        bool is_open = process->pipes[OUT] >= 0 || process->pipes[ERR] >= 0;
        if (!ended && !process_is_running(process->pid))
            ended = now_ms();
        if (ended && (!is_open || (!process->is_tidying && now_ms() - ended >= POLL_MS)))
            break;
        for (int i = 0; i < STREAM_COUNT; i++)
            polled[i] = (GPollFD){.fd = process->pipes[i], .events = G_IO_IN};
        /* One that has just closed them is nearly always about to end. */
        pause_ms += !is_open && pause_ms < POLL_MS;
        g_poll(polled, G_N_ELEMENTS(polled), is_open ? POLL_MS : pause_ms);
        if (time_limit_ms && now_ms() - began > time_limit_ms)
            ok = fail(error, "%s did not finish within %d s%s", process->name, time_limit_ms / 1000,
                      process->command->time_limit_ms ? ""
                                                      : "; CUPANE_BUILD_TIMEOUT sets that limit");
        ok = ok && !g_cancellable_set_error_if_cancelled(cancel, error);
        for (int i = 0; ok && i < STREAM_COUNT; i++)
            ok = !polled[i].revents || read_some(process, i, error);
    }
    if (polled[STREAM_COUNT].fd >= 0)
        g_cancellable_release_fd(cancel);
    return ok && read_rest(process, error);
}

static int reap(Process *process)
{
    /* Until the leader is reaped its number cannot pass to another group. */
    siginfo_t unused;
    while (waitid(P_PID, process->pid, &unused, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        continue;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    kill(-process->pid, SIGKILL);
    janitor_forget_group(process->pid);
    running = g_slist_remove(running, process);
    int status = -1;
    waitpid(process->pid, &status, 0);
    return status;
}

static int time_limit_of(const Command *command)
{
    if (command->time_limit_ms || command->is_ended_gently)
        return command->time_limit_ms;
    guint64 seconds = BUILD_TIME_LIMIT_S;
    const char *chosen = g_getenv("CUPANE_BUILD_TIMEOUT");
    if (chosen)
        g_ascii_string_to_unsigned(chosen, 10, 0, G_MAXINT / 1000, &seconds, NULL);
    return (int)seconds * 1000;
}

bool process_run(const Command *command, GCancellable *cancel, Output *output, GError **error)
{
    Process process = {.command = command, .name = program_name(command), .pipes = {-1, -1}};
    if (g_cancellable_set_error_if_cancelled(cancel, error) || !start(&process, error))
        return false;
    bool complete = false;
    if (command->supervise && !command->supervise(process.pid, command->supervisor))
        fail(error, "dropped");
    else
        complete = read_to_end(&process, time_limit_of(command), cancel, error);
    if (!complete && command->is_ended_gently) {
        kill(-process.pid, SIGTERM);
        process.is_tidying = true;
        read_to_end(&process, TIDYING_TIME_MS, NULL, NULL);
    }
    if (!complete)
        kill(-process.pid, SIGKILL);
    int status = reap(&process);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (process.pipes[i] >= 0)
            close(process.pipes[i]);

    *output = (Output){.out = g_string_free_to_bytes(process.streams[OUT]),
                       .err = g_string_free_to_bytes(process.streams[ERR]),
                       .succeeded = status == 0,
                       .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    if (complete && g_atomic_int_get(&is_closing)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "interrupted");
        return false;
    }
    /* A compiler that cannot start a child blames something else, such as its host compiler. */
    if (complete && !output->succeeded && !command->is_ended_gently && has_few_processes_left())
        return fail(error,
                    "%.1000s%s failed, and few processes are left to you; " HOW_TO_GET_RESOURCES,
                    bytes_text(output->err), process.name);
    return complete;
}

GBytes *process_capture(const Command *command, GCancellable *cancel, GError **error)
{
    g_auto(Output) output = {0};
    if (!process_run(command, cancel, &output, error))
        return NULL;
    if (output.succeeded)
        return g_steal_pointer(&output.out);

    g_autofree char *complaint = g_strstrip(g_strndup(bytes_text(output.err), 4096));
    const char *name = program_name(command);
    if (output.signal)
        return fail_null(error, "%s crashed: %s", name, g_strsignal(output.signal));
    if (!*complaint)
        return fail_null(error, "%s failed without a message", name);
    fail_with(error, blames_room(complaint) ? ERROR_NO_ROOM : ERROR_OTHER, "%s", complaint);
    return NULL;
}

bool process_is_running(GPid pid)
{
    siginfo_t ending = {0};
    return waitid(P_PID, pid, &ending, WEXITED | WNOWAIT | WNOHANG) == 0 && !ending.si_pid;
}

void process_kill_all(void)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    g_atomic_int_set(&is_closing, TRUE);
    for (GSList *item = running; item; item = item->next) {
        const Process *process = item->data;
        kill(-process->pid, ending_signal(process->command));
    }
    gint64 deadline = now_ms() + TIDYING_TIME_MS;
    for (GSList *item = running; item; item = item->next) {
        const Process *process = item->data;
        while (process->command->is_ended_gently && process_is_running(process->pid) &&
               now_ms() < deadline)
            g_usleep(10 * G_TIME_SPAN_MILLISECOND);
        kill(-process->pid, SIGKILL);
        janitor_forget_group(process->pid);
    }
}

void output_clear(Output *output)
{
    g_clear_pointer(&output->out, g_bytes_unref);
    g_clear_pointer(&output->err, g_bytes_unref);
}
