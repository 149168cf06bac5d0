#include "cli/run.h"

#include "base/path.h"
#include "base/words.h"
#include "cli/commands.h"
#include "run/plainrun.h"

#include <unistd.h>

static void enter(Phase phase, void *run)
{
    if (run_options_has_launcher(run) ? phase != PHASE_READING
                                      : phase == PHASE_BUILDING && isatty(STDERR_FILENO))
        say("%s", phase_name(phase));
}

/* It is the user's own program, so its bytes pass as they are. */
static void pass_through(const char *bytes, size_t size, bool is_error, void *run G_GNUC_UNUSED)
{
    FILE *stream = is_error ? stderr : stdout;
    fwrite(bytes, 1, size, stream);
    fflush(stream);
}

static void pass_aside(const char *bytes, size_t size, bool is_error G_GNUC_UNUSED, void *run)
{
    pass_through(bytes, size, true, run);
}

static void note(const char *text, void *run G_GNUC_UNUSED)
{
    say("%s", text);
}

GpuRun gpu_run_for_shell(const Options *options, const Build *build, bool has_results)
{
    return (GpuRun){.options = options->order,
                    .build = build,
                    .inherits_input = true,
                    .inherits_output = !has_results,
                    .enter = enter,
                    .print = has_results ? pass_aside : pass_through,
                    .note = note,
                    .data = options->order};
}

char *own_command_line(const Options *options, const char *option)
{
    g_autoptr(GPtrArray) words = words_new();
    g_ptr_array_add(words, path_resolve("/proc/self/exe", NULL));
    char **word = options->words + 1;
    for (; *word && !g_str_equal(*word, "--"); word++)
        words_add(words, *word);
    words_add_all(words, (char *[]){"--launcher=", (char *)option, NULL});
    words_add_all(words, word);
    return words_to_shell(words);
}

Build *recipe_for_shell(const Options *options)
{
    g_autoptr(GError) error = NULL;
    Build *build = build_prepare(options->request, &error);
    if (!build)
        report_trouble(error);
    return build;
}

ExitStatus command_run(const Options *options)
{
    g_autoptr(Build) build = recipe_for_shell(options);
    if (!build)
        return EXIT_TROUBLE;
    GpuRun gpu_run = gpu_run_for_shell(options, build, false);
    g_autoptr(GError) error = NULL;
    int status;
    if (!plain_run(&gpu_run, &status, &error))
        return report_trouble(error);
    return status ? EXIT_DIFFERENT : EXIT_OK;
}
