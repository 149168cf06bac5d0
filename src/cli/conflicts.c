#include "cli/conflicts.h"

#include "report/print.h"
#include "toolchain/filetype.h"

bool check_conflicts(const Options *options, GError **error)
{
    const Request *request = options->request;
    const RunOptions *run = options->order;
    bool is_view = options->command == COMMAND_VIEW;
    bool is_diff = options->command == COMMAND_DIFF;
    bool is_built = request->build || (request->file && is_artifact(request->file));
    /* The viewer may turn to another file, and the other side of a diff may be a source. */
    bool is_all_built =
        is_built && !is_view && !(options->old_file && !is_artifact(options->old_file));
    bool lacks_file = is_view && !request->file && !options->demo;
    bool reads_report = run->report && !is_view;
    const char *const built = "on code that cupane does not compile";
    const struct {
        bool applies;
        const char *option, *circumstance;
    } conflicts[] = {
        {is_built && request->instances, "--instantiate", built},
        {is_built && request->unit, "--unit", built},
        {is_built && request->entry, "--entry", built},
        {is_all_built && request->database, "--database", built},
        {is_all_built && request->remote, "--remote", built},
        {options->no_database && request->database, "--database", "with --no-database"},
        {options->no_database && request->entry, "--entry", "with --no-database"},
        {request->remote && options->old_cuda, "--old-cuda", "with --remote"},
        {lacks_file && options->range, "--diff", "without a FILE"},
        {lacks_file && options->index, "--index", "without a FILE"},
        {lacks_file && options->old_flags, "--old-flags", "without a FILE"},
        {lacks_file && options->old_arch, "--old-arch", "without a FILE"},
        {lacks_file && options->old_cuda, "--old-cuda", "without a FILE"},
        {is_diff && options->source && options->ptx, "--ptx", "with --source"},
        {is_diff && options->source && options->sass, "--sass", "with --source"},
        {is_diff && options->ptx && options->sass, "--sass", "with --ptx"},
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

void say_what_is_ignored(const Options *options)
{
    const KeyFile *settings = options->settings->file;
    if (settings)
        say_each(settings->notes);
    if (options->line && options->command != COMMAND_VIEW && options->command != COMMAND_DEBUG)
        say("line %u has no effect here; --kernel chooses kernels", options->line);
}
