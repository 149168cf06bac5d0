#include "base/file.h"
#include "base/process.h"
#include "base/resources.h"
#include "base/scratch.h"
#include "base/task.h"
#include "cli/commands.h"
#include "cli/demo.h"
#include "cli/parse.h"
#include "report/print.h"
#include "ui/start.h"
#include "ui/term/terminal.h"
#include "ui/viewer/mailbox.h"

#include <errno.h>
#include <glib-unix.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>

/* Whichever thread comes first decides how the program ends. */
static void clean_up(void)
{
    static GMutex ending;
    g_mutex_lock(&ending);
    process_kill_all();
    scratch_shut_down();
}

static gboolean die_by_signal(void *number)
{
    clean_up();
    signal(GPOINTER_TO_INT(number), SIG_DFL);
    raise(GPOINTER_TO_INT(number));
    return G_SOURCE_REMOVE;
}

static void *run_signal_loop(void *unused G_GNUC_UNUSED)
{
    for (;;)
        g_main_context_iteration(NULL, TRUE);
    return NULL;
}

/* A subcommand blocks, so another thread has to notice a signal. One that the caller chose to
 * ignore, as nohup does, stays ignored. Without a thread, the tidying is left to the janitor. */
static void clean_up_on_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    GThread *thread = thread_start("signals", run_signal_loop, NULL);
    if (!thread)
        return;
    g_thread_unref(thread);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            g_unix_signal_add(numbers[i], die_by_signal, GINT_TO_POINTER(numbers[i]));
    }
}

/* GLib gives up when it gets no memory, or no thread for its own use. That is no crash. */
static void give_up(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                    const char *message, void *data G_GNUC_UNUSED)
{
    terminal_stop();
    fprintf(stderr, "cupane: %s; " HOW_TO_GET_RESOURCES "\n", message);
    _exit(EXIT_TROUBLE);
}

static ExitStatus move_viewer(const Options *options)
{
    g_autoptr(GError) error = NULL;
    const char *file = options->request->file;
    if (!file || !options->line || g_strv_length(options->words) != 3)
        fail(&error, "usage: cupane --goto FILE:LINE");
    else if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
        fail(&error, "there is no file %s", file);
    else
        mailbox_send(file, options->line, &error);
    return error ? report_trouble(error) : EXIT_OK;
}

static ExitStatus view(const Options *options)
{
    g_autoptr(GError) error = NULL;
    int signal_number = 0;
    /* Left to itself, glibc keeps the texts of past builds in a heap for each thread. */
    mallopt(M_MMAP_THRESHOLD, MIB);
    if (options->demo && !(options->request->file = demo_create(&error)))
        return report_trouble(error);
    ViewerOptions start = {.request = options->request,
                           .line = options->line,
                           .launch = options->report.launch,
                           .diff = &options->diff,
                           .is_project = options->is_project,
                           .paths = options->paths,
                           .run = options->order,
                           .settings = options->settings,
                           .theme = options->theme};
    if (!viewer_run(&start, &signal_number, &error))
        return report_trouble(error);
    if (signal_number)
        die_by_signal(GINT_TO_POINTER(signal_number));
    return EXIT_OK;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    /* One missing category would make LC_ALL fail as a whole. */
    setlocale(LC_CTYPE, "");
    /* Inherited as ignored, it would make every child's exit status vanish. */
    signal(SIGCHLD, SIG_DFL);
    fit_memory_limit();
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, give_up, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Options) options = options_parse(argv, &error);
    ExitStatus status = EXIT_OK;
    if (!options) {
        status = report_trouble(error);
    } else if (options->version) {
        puts(PACKAGE_STRING);
    } else if (options->goes_to) {
        status = move_viewer(options);
    } else if (options->command == COMMAND_VIEW) {
        status = view(options);
    } else {
        clean_up_on_signals();
        status = subcommands[options->command].run(options);
    }
    clean_up();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        say("cannot write the output: %s", g_strerror(errno));
        status = EXIT_TROUBLE;
    }
    return (int)status;
}
