#include "base/error.h"
#include "base/path.h"
#include "base/process.h"
#include "cli/commands.h"
#include "cli/run.h"
#include "run/debugger.h"

#include <signal.h>
#include <string.h>

/* LINE or FILE:LINE */
static GArray *read_breakpoints(const Options *options, GError **error)
{
    g_autoptr(GArray) places = source_places_new();
    if (options->line)
        source_places_add(places, options->request->file, options->line);
    for (char **text = options->breakpoints; text && *text; text++) {
        const char *colon = strrchr(*text, ':');
        g_autofree char *name = colon ? g_strndup(*text, colon - *text) : NULL;
        g_autofree char *path = path_resolve_folders(name ? name : options->request->file, NULL);
        guint64 line;
        if (!g_ascii_string_to_unsigned(colon ? colon + 1 : *text, 10, 1, G_MAXINT, &line, NULL)) {
            fail(error, "--break takes LINE or FILE:LINE, not '%s'", *text);
            return NULL;
        }
        source_places_add(places, path, (unsigned)line);
    }
    return g_steal_pointer(&places);
}

/* Unlike SIG_IGN, a handler is not inherited. */
static void leave_to_the_debugger(int number G_GNUC_UNUSED)
{
}

ExitStatus command_debug(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) breakpoints = read_breakpoints(options, &error);
    if (!breakpoints)
        return report_trouble(error);
    g_autoptr(Build) build = recipe_for_shell(options);
    if (!build)
        return EXIT_TROUBLE;
    GpuRun gpu_run = gpu_run_for_shell(options, build, false);
    g_autoptr(Debugger) debugger = debugger_prepare(&gpu_run, breakpoints, &error);
    if (!debugger)
        return report_trouble(error);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = leave_to_the_debugger}, NULL);
    if (!g_spawn_sync(NULL, debugger->argv, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN, process_end_with_parent,
                      NULL, NULL, NULL, NULL, &error))
        return report_trouble(error);
    g_autoptr(GArray) frames = debugger_last_stop(debugger, &gpu_run, &error);
    if (!frames)
        return report_trouble(error);
    if (frames->len)
        say("last stopped at %s:%u", path_for_display(g_array_index(frames, SourcePlace, 0).path),
            g_array_index(frames, SourcePlace, 0).line);
    return EXIT_OK;
}
