#include "base/janitor.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Its input closes even when cupane is killed outright. A dying compiler may still add a file,
 * hence the second try at removing. */
static const char script[] =
    "trap '' HUP INT TERM; groups=' '\n"
    "while read -r verb word; do case $verb in\n"
    "  note) groups=\"$groups$word \" ;;\n"
    "  forget) kept=' '; for group in $groups; do\n"
    "      [ \"${group#*:}\" = \"$word\" ] || kept=\"$kept$group \"; done; groups=$kept ;;\n"
    "  folder) set -- \"$@\" \"$(printf %b \"$word\")\" ;;\n"
    "esac; done\n"
    "for group in $groups; do kill -s \"${group%:*}\" -- \"-${group#*:}\"; done\n"
    "case $groups in *TERM*) command -p sleep 2\n"
    "  for group in $groups; do kill -s KILL -- \"-${group#*:}\"; done ;;\n"
    "esac\n"
    "[ $# = 0 ] || command -p rm -rf -- \"$@\" || { command -p sleep 1; command -p rm -rf -- "
    "\"$@\"; }\n";

static GMutex lock;
static GPid janitor;
static int channel = -1;
static bool was_started;

static void prepare(void *input)
{
    setsid();
    dup2(GPOINTER_TO_INT(input), STDIN_FILENO);
}

/* A socket, because writing to a pipe whose reader was killed would raise SIGPIPE. */
static void start(void)
{
    was_started = true;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    channel = ends[0];
    g_spawn_async("/", (char *[]){"/bin/sh", "-c", (char *)script, "janitor", NULL}, NULL,
                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                      G_SPAWN_STDERR_TO_DEV_NULL,
                  prepare, GINT_TO_POINTER(ends[1]), &janitor, NULL);
    close(ends[1]);
}

/* Takes the line. */
static void tell(char *line)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (!was_started)
        start();
    if (channel >= 0)
        send(channel, line, strlen(line), MSG_NOSIGNAL);
    g_free(line);
}

void janitor_note_group(GPid leader, bool is_gentle)
{
    tell(g_strdup_printf("note %s:%d\n", is_gentle ? "TERM" : "KILL", leader));
}

void janitor_forget_group(GPid leader)
{
    tell(g_strdup_printf("forget %d\n", leader));
}

void janitor_note_folder(const char *path)
{
    GString *line = g_string_new("folder ");
    for (; *path; path++)
        g_string_append_printf(line, "\\0%03o", (unsigned char)*path);
    tell(g_string_free(g_string_append_c(line, '\n'), FALSE));
}

void janitor_dismiss(void)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    was_started = true;
    if (channel >= 0)
        close(channel);
    channel = -1;
    if (janitor)
        waitpid(janitor, NULL, 0);
    janitor = 0;
}
