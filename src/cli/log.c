#include "report/log.h"
#include "base/path.h"
#include "base/words.h"
#include "cli/bisect.h"
#include "cli/run.h"
#include "compare/history_build.h"
#include "pipeline/architectures.h"
#include "report/diffwords.h"
#include "run/launcher.h"

/* The same command as one job, rather than a wait in the queue for each build. The node would
 * guess the architecture otherwise than this host. */
static ExitStatus log_elsewhere(const Options *options)
{
    g_autoptr(Build) build = recipe_for_shell(options);
    if (!build)
        return EXIT_TROUBLE;
    GpuRun gpu_run = gpu_run_for_shell(options, build, false);
    gpu_run.inherits_input = false;
    g_autofree char *guess = g_strconcat("--arch=sm_", build->recipe->target.sass, NULL);
    g_autoptr(GPtrArray) others = architectures_others(build->recipe);
    g_autofree char *arch = target_name(&build->recipe->target);
    g_autofree char *scope = heading_scope(arch, others);
    if (scope)
        say("%s", scope);
    g_autofree char *command = own_command_line(options, options->request->arch ? NULL : guess);
    g_autoptr(GError) error = NULL;
    g_autoptr(Scratch) folder = launcher_folder_new(options->order, &error);
    JobResult ending;
    if (!folder || !launcher_run(&gpu_run, folder, NULL, command, &ending, &error))
        return report_trouble(error);
    g_autofree char *program = path_resolve("/proc/self/exe", NULL);
    if (ending.status > EXIT_TROUBLE)
        say("cupane itself must be where the node can run it, and is at %s", program);
    return (ExitStatus)MIN(ending.status, EXIT_TROUBLE);
}

ExitStatus command_log(const Options *options)
{
    if (run_options_has_launcher(options->order))
        return log_elsewhere(options);
    if (options->bisects)
        return command_bisect(options);
    g_autoptr(GError) error = NULL;
    unsigned limit = options->max_count > 0 ? (unsigned)options->max_count : HISTORY_DEFAULT_LIMIT;
    g_autoptr(History) history = history_new(
        options->request, options->diff.range ? options->diff.range : "HEAD", limit, NULL, &error);
    if (!history)
        return report_trouble(error);
    LogReport log = {
        .history = history, .pattern = options->request->kernel, .json = options->report.json};
    print_log_progress(&log);
    history_build(history, NULL, print_log_progress, &log);
    print_log(&log);

    g_autoptr(GPtrArray) all = history_kernels(history);
    if (history->is_cut_short && !options->max_count)
        say("stopped after %u commits; -n asks for more", limit);
    g_autofree char *unmatched = pattern_find_unmatched(options->request->kernel, all, match_step);
    if (!all->len)
        say("no commit gave a kernel");
    else if (unmatched)
        say("no kernel of any commit matches the pattern '%s'", unmatched);
    return all->len && !unmatched ? EXIT_OK : EXIT_TROUBLE;
}
