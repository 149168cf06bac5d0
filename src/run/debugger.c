#include "run/debugger.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

GArray *source_places_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(SourcePlace));
}

void source_places_add(GArray *places, const char *path, unsigned line)
{
    g_array_append_vals(places, &(SourcePlace){g_intern_string(path), line}, 1);
}

/* Each stop overwrites a file with its backtrace. */
static char *gdb_script(const GpuRun *gpu_run, const Program *program, const GArray *breakpoints,
                        GError **error)
{
    const RunOptions *options = gpu_run->options;
    g_autofree char *input =
        options->input ? launcher_share(options, program->folder, options->input, error) : NULL;
    if (options->input && !input)
        return NULL;
    GString *script = g_string_new("set breakpoint pending on\n"
                                   "define hook-stop\n"
                                   "  if $_isvoid($_exitcode) && $_isvoid($_exitsignal)\n"
                                   "    pipe with filename-display absolute -- backtrace "
                                   "-frame-arguments none -frame-info location 32"
                                   " | cat >\"$CUPANE_STOP\"\n"
                                   "  end\n"
                                   "end\n");
    FOR_EACH_VALUE(const SourcePlace, place, breakpoints) {
        char quote = strchr(place->path, '\'') ? '"' : '\'';
        if (!strchr(place->path, quote) && !strchr(place->path, '\n'))
            g_string_append_printf(script, "break -source %c%s%c -line %u\n", quote, place->path,
                                   quote, place->line);
    }
    if (!breakpoints->len)
        g_string_append(script, "set cuda break_on_launch application\n");
    /* The shell that gdb starts the program with does the redirecting. */
    if (input)
        g_string_append_printf(script, "set exec-wrapper <%s env\n", input);
    return g_string_free(script, FALSE);
}

Debugger *debugger_prepare(const GpuRun *gpu_run, const GArray *breakpoints, GError **error)
{
    g_autoptr(Debugger) debugger = g_new0(Debugger, 1);
    Program *program = &debugger->program;
    g_autoptr(GPtrArray) words = words_new();
    if (!run_options_add_words(words, gpu_run->options->tool_flags, "--tool-flags", error) ||
        !launcher_check_tool(gpu_run, "cuda-gdb", error) ||
        !program_prepare(gpu_run, FOR_DEBUGGING, program, error))
        return NULL;
    if (after_prefix(program->command, "/bin/sh -c"))
        return fail_null(error,
                         "cuda-gdb needs a program and its arguments, not a command for the shell");
    g_autofree char *script = gdb_script(gpu_run, program, breakpoints, error);
    g_autofree char *path =
        script ? file_write_text_in(program->folder, "script.gdb", script, error) : NULL;
    if (!path)
        return NULL;
    g_autofree char *flags = words_to_shell(words);
    g_autofree char *commands = g_strdup_printf(
        "CUPANE_STOP=\"$job/stop\" \"$tool\" -q -x \"$job/script.gdb\" -ex run %s --args %s", flags,
        program->command);
    debugger->argv = launcher_on_terminal(gpu_run, program->folder, "cuda-gdb", commands, error);
    return debugger->argv ? g_steal_pointer(&debugger) : NULL;
}

void debugger_free(Debugger *debugger)
{
    if (!debugger)
        return;
    program_clear(&debugger->program);
    g_strfreev(debugger->argv);
    g_free(debugger);
}

GArray *debugger_last_stop(const Debugger *debugger, const GpuRun *gpu_run, GError **error)
{
    const char *folder = debugger->program.folder;
    g_autofree char *backtrace = launcher_read_file(folder, "stop");
    g_auto(GStrv) parts =
        g_regex_split_simple(" at (/.*):(\\d+)$", backtrace, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
    g_autoptr(GArray) frames = source_places_new();
    for (char **part = parts; *part && part[1] && part[2]; part += 3) {
        g_autofree char *normal = path_normalise(part[1], NULL);
        source_places_add(frames, normal, (unsigned)strtoul(part[2], NULL, 10));
    }
    if (frames->len)
        return g_steal_pointer(&frames);
    JobResult result;
    if (!launcher_read_result(folder, "cuda-gdb", &result, error) ||
        !program_check_gpu(gpu_run, &result, error))
        return NULL;
    if (result.status)
        return fail_null(error, "cuda-gdb failed; see what it printed");
    return g_steal_pointer(&frames);
}
