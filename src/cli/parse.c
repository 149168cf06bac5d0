#include "cli/parse.h"

#include "analysis/occupancy.h"
#include "base/cache.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/grammar.h"
#include "cli/operands.h"
#include "toolchain/arch.h"
#include "toolchain/filetype.h"

enum { MOST_JOBS = 256 };

/* Options that would have no effect beside another, or on the kind of file that is named. */
static bool check_conflicts(const Options *options, GError **error)
{
    const Request *request = options->request;
    const DiffSpec *diff = &options->diff;
    const RunOptions *run = options->order;
    bool is_view = options->command == COMMAND_VIEW;
    bool is_diff = options->command == COMMAND_DIFF;
    bool is_built = request->build || (request->file && is_artifact(request->file));
    /* The viewer may turn to another file, and the other side of a diff may be a source. */
    bool is_all_built = is_built && !is_view && !(diff->old_file && !is_artifact(diff->old_file));
    bool is_log = options->command == COMMAND_LOG;
    bool takes_paths = is_diff || options->command == COMMAND_STATS;
    const char *const several = "on several files";
    bool reads_report = run->report && !is_view;
    const char *const built = "on code that cupane does not compile";
    bool is_triton = request->file && is_python_name(request->file) && !is_built;
    const char *const triton = "on Triton's kernels";
    const struct {
        bool applies;
        const char *option, *circumstance;
    } conflicts[] = {
        {is_built && request->instances, "--instantiate", built},
        {request->python && !is_triton && !is_view, "--python", "without a Python file"},
        {is_triton && request->remote, "--remote", triton},
        {is_triton && request->compiler, "--compiler", triton},
        {is_triton && request->database, "--database", triton},
        {is_triton && request->unit, "--unit", triton},
        {is_triton && request->entry, "--entry", triton},
        {is_built && request->unit, "--unit", built},
        {is_built && request->entry, "--entry", built},
        {is_all_built && request->database, "--database", built},
        {is_all_built && request->remote, "--remote", built},
        {options->no_database && request->database, "--database", "with --no-database"},
        {options->no_database && request->entry, "--entry", "with --no-database"},
        {request->remote && diff->old_cuda, "--old-cuda", "with --remote"},
        {options->is_project && request->instances, "--instantiate", several},
        {options->is_project && diff->old_kernel, "--old-kernel", several},
        {options->is_project && request->unit, "--unit", several},
        {options->is_project && request->remote, "--remote", several},
        {takes_paths && !options->is_project && run->launcher, "--launcher", "on one file"},
        {options->report.markdown && options->report.json, "--markdown", "with --json"},
        {is_log && options->limits && !options->bisects, "--fail-on", "without --bisect"},
        {is_log && options->block && !options->bisects, "--block", "without --bisect"},
        {options->bisects && !options->limits, "--bisect", "without --fail-on"},
        {is_diff && options->report.source && options->report.ptx, "--ptx", "with --source"},
        {is_diff && options->report.source && options->report.sass, "--sass", "with --source"},
        {is_diff && options->report.ptx && options->report.sass, "--sass", "with --ptx"},
        {reads_report && run->program, "--program", "with --report"},
        {reads_report && run->arguments, "--args", "with --report"},
        {reads_report && run->input, "--input", "with --report"},
        {reads_report && run->tool_flags, "--tool-flags", "with --report"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++)
        if (conflicts[i].applies)
            return fail(error, "%s has no effect %s; leave it out", conflicts[i].option,
                        conflicts[i].circumstance);
    return true;
}

static void drop_what_has_no_effect(Options *options)
{
    if (options->settings->file)
        say_each(options->settings->file->notes);
    Subcommand command = options->command;
    if (!options->line || command == COMMAND_VIEW || command == COMMAND_DEBUG)
        return;
    const char *file = options->request->file;
    bool has_lines = !is_artifact(file) || g_str_has_suffix(file, ".ptx");
    if (has_lines && (command == COMMAND_SHOW || command == COMMAND_STATS))
        return;
    say("line %u has no effect here; --kernel chooses kernels", options->line);
    options->line = 0;
}

static bool apply_settings(Options *options, GError **error)
{
    const Settings *settings = options->settings = settings_load(error);
    if (!settings)
        return false;
    Request *request = options->request;
    request->no_cache = options->no_cache;
    request->settings_flags = g_strdupv(settings->flags);
    request->settings_arch = g_strdup(settings->arch);
    request->settings_cuda = g_strdup(settings->cuda);
    request->no_database = options->no_database;
    request->trusts = options->trusts;
    request->is_lazy = options->command == COMMAND_VIEW || options->command == COMMAND_STATS;
    RunOptions *run = options->order;
    run->kernel = g_strdup(request->kernel);
    run->output = options->output ? path_normalise(options->output, NULL) : NULL;
    run->folder = g_strdup(settings->job_folder);
    /* The launcher of the settings asks for a GPU, which a build has no use for. */
    Subcommand command = options->command;
    bool only_builds =
        command == COMMAND_LOG || command == COMMAND_STATS || command == COMMAND_DIFF;
    if (!run->launcher && !only_builds)
        run->launcher = g_strdup(settings->launcher);
    cache_set_limit(settings->cache_mebibytes);
    return true;
}

static bool read_values(Options *options, GError **error)
{
    Target target;
    guint64 count = 0;
    if (options->count &&
        !g_ascii_string_to_unsigned(options->count, 10, 1, G_MAXINT, &count, NULL))
        return fail(error, "--max-count takes a number from 1 up, not '%s'", options->count);
    options->max_count = (int)count;
    guint64 jobs = 0;
    if (options->job_limit &&
        !g_ascii_string_to_unsigned(options->job_limit, 10, 1, MOST_JOBS, &jobs, NULL))
        return fail(error, "--jobs takes a number from 1 to %d, not '%s'", MOST_JOBS,
                    options->job_limit);
    if (jobs)
        pool_set_limit((unsigned)jobs);
    if (options->sort && !metric_order_parse(options->sort, &options->report.order, error))
        return false;
    const char *arch = options->command == COMMAND_SWEEP ? NULL : options->request->arch;
    if (arch && !target_parse(arch, &target, error))
        return false;
    if (options->diff.old_arch && !target_parse(options->diff.old_arch, &target, error))
        return false;
    g_auto(GStrv) old_flags =
        words_parse(options->diff.old_flags ? options->diff.old_flags : "", error);
    if (!old_flags)
        return false;
    return !options->block || launch_parse(options->block, &options->report.launch, error);
}

Options *options_parse(char **argv, GError **error)
{
    g_autoptr(Options) options = g_new0(Options, 1);
    options->request = g_new0(Request, 1);
    options->order = g_new0(RunOptions, 1);
    options->words = g_strdupv(argv);
    g_autoptr(GPtrArray) own = words_new();
    for (; *argv && !g_str_equal(*argv, "--"); argv++)
        words_add(own, *argv);
    options->request->flags = g_strdupv(*argv ? argv + 1 : argv);

    g_auto(GStrv) words = words_to_strv(own);
    if (!grammar_parse(options, &words, error))
        return NULL;
    if (options->version)
        return g_steal_pointer(&options);
    if (!operands_take(options, words + 1, error) || !check_conflicts(options, error) ||
        !apply_settings(options, error) || !read_values(options, error))
        return NULL;
    drop_what_has_no_effect(options);
    return g_steal_pointer(&options);
}
