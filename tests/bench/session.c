#include "base/file.h"
#include "base/words.h"
#include "tests/bench/bench.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDTH = 200, HEIGHT = 50, PATIENCE_MS = 300000 };

void session_start(Session *session, const char *const *arguments)
{
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, cupane_path);
    words_add_all(words, (char *const *)arguments);
    g_auto(GStrv) argv = words_to_strv(words);
    *session = (Session){.terminal = vterm_new(HEIGHT, WIDTH)};
    vterm_set_utf8(session->terminal, true);
    vterm_screen_reset(vterm_obtain_screen(session->terminal), true);
    session->pid = forkpty(&session->descriptor, NULL, NULL,
                           &(struct winsize){.ws_row = HEIGHT, .ws_col = WIDTH});
    if (session->pid == 0) {
        execv(argv[0], argv);
        _exit(127);
    }
}

static char *screen_text(const Session *session)
{
    size_t size = (size_t)WIDTH * HEIGHT * 4;
    char *text = g_malloc0(size + 1);
    vterm_screen_get_text(vterm_obtain_screen(session->terminal), text, size,
                          (VTermRect){0, HEIGHT, 0, WIDTH});
    return text;
}

static bool take_output(Session *session, int milliseconds)
{
    char buffer[65536];
    if (poll(&(struct pollfd){session->descriptor, POLLIN, 0}, 1, milliseconds) != 1)
        return false;
    ssize_t size = read(session->descriptor, buffer, sizeof buffer);
    if (size <= 0)
        return false;
    session->last_byte_at = now_ms();
    session->bytes += (size_t)size;
    vterm_input_write(session->terminal, buffer, (size_t)size);
    size_t answer = vterm_output_read(session->terminal, buffer, sizeof buffer - 1);
    buffer[answer] = '\0';
    session_type(session, buffer);
    return true;
}

void session_type(Session *session, const char *keys)
{
    if (*keys && write(session->descriptor, keys, strlen(keys)) < 0)
        g_error("cannot type");
}

double session_wait_for(Session *session, const char *text)
{
    for (;;) {
        g_autofree char *screen = screen_text(session);
        if (strstr(screen, text))
            return session->last_byte_at;
        if (!take_output(session, PATIENCE_MS))
            g_error("'%s' never showed on:\n%s", text, screen);
    }
}

void session_settle(Session *session, int milliseconds)
{
    while (take_output(session, milliseconds))
        continue;
}

void session_stop(Session *session)
{
    kill(session->pid, SIGTERM);
    session_settle(session, 1000);
    waitpid(session->pid, NULL, 0);
    close(session->descriptor);
    vterm_free(session->terminal);
}

double session_statistic(const Session *session, const char *file, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", session->pid, file);
    g_autofree char *text = read_text(path);
    const char *found = strstr(text, name);
    return found ? g_ascii_strtod(found + strlen(name), NULL) : 0;
}
