#include "run/launcher.h"

#include "base/cache.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "run/tools.h"

#include <string.h>

#define STARTED JOB_STARTED "\n"
#define NO_TOOL "no tool"

/* A launcher like ssh passes no signal on. But the job's folder is removed however cupane ends, and
 * that can be seen from the node: by opening a file, since NFS answers a mere test from its cache.
 * The job's processes are the script's descendants, and the orphans that have its environment. */
static const char watchdog[] =
    "export CUPANE_JOB=\"$job\"\n"
    "( trap '' HUP TERM; while true <\"$job/job.sh\"; do sleep 1; done\n"
    "  unset CUPANE_JOB; read -r self _ </proc/self/stat\n"
    "  family() { [ $1 = $self ] && return\n"
    "    echo $1; for child in $(pgrep -P $1); do family $child; done; }\n"
    "  marked() { grep -lsxzF \"CUPANE_JOB=$job\" /proc/[0-9]*/environ | cut -d/ -f3; }\n"
    "  read -r _ _ _ parent _ </proc/self/stat\n"
    "  all=$([ $parent = $$ ] && family $$; marked)\n"
    "  kill $all; sleep 2; kill -s KILL $all $(marked) ) </dev/null >/dev/null 2>&1 &\n"
    "watchdog=$!\n";

static bool is_on_this_host_only(const char *path)
{
    g_autofree char *real = path_resolve(path, NULL);
    for (const char *const *folder = WORDS("/tmp", "/var/tmp", "/dev/shm", "/run", g_get_tmp_dir());
         *folder; folder++)
        if (path_below(real, *folder))
            return true;
    return false;
}

Scratch *launcher_folder_new(const RunOptions *options, GError **error)
{
    g_autofree char *cache = cache_directory();
    g_autofree char *in_home = g_build_filename(g_get_home_dir(), ".cache", "cupane", NULL);
    g_autofree char *jobs =
        g_build_filename(is_on_this_host_only(cache) ? in_home : cache, CACHE_JOBS, NULL);
    const char *parent = options->folder ? options->folder : jobs;
    g_mkdir_with_parents(parent, 0700);
    Scratch *folder = scratch_new_in(parent, error);
    if (!folder)
        error_add_remedy(error, "name another as folder under [run] in your settings");
    return folder;
}

char *launcher_share(const RunOptions *options, const char *folder, const char *path,
                     GError **error)
{
    if (!run_options_has_launcher(options) || !is_on_this_host_only(path))
        return g_shell_quote(path);
    g_autofree char *copy = g_build_filename(folder, "copies", path_name(path), NULL);
    return file_copy(path, copy, error) ? g_shell_quote(copy) : NULL;
}

bool launcher_check_tool(const GpuRun *gpu_run, const char *tool, GError **error)
{
    g_autofree char *path = tool_find(gpu_run->build->recipe->toolkit, tool);
    return path || run_options_has_launcher(gpu_run->options) || tool_fail_missing(tool, "", error);
}

static GPtrArray *write_script(const GpuRun *gpu_run, const char *folder, const char *tool,
                               const char *greeting, const char *commands, GError **error)
{
    g_autofree char *here = path_resolve(".", NULL), *job = g_shell_quote(folder);
    g_autofree char *directory = g_shell_quote(here);
    g_autoptr(GString) script = g_string_new("");
    g_string_printf(script,
                    "job=%s\n%s\n"
                    "cd %s 2>/dev/null || { cd \"$job\"; echo 'cupane: this node cannot see your "
                    "folder, so the job runs in an empty one' >&2; }\n",
                    job, greeting, directory);
    if (tool) {
        g_autofree char *found = tool_find(gpu_run->build->recipe->toolkit, tool);
        g_autofree char *quoted = g_shell_quote(found ? found : tool);
        g_string_append_printf(script,
                               "tool=$(command -v %s || command -v %s) || "
                               "{ echo " NO_TOOL " >\"$job/status\"; exit; }\n",
                               quoted, tool);
    }
    bool needs_watchdog = run_options_has_launcher(gpu_run->options);
    if (needs_watchdog)
        g_string_append(script, watchdog);
    g_string_append_printf(script,
                           "nvidia-smi --query-gpu=compute_cap --format=csv,noheader "
                           ">\"$job/gpu\" 2>&1 </dev/null &\nasking=$!\n"
                           "%s\necho $? >\"$job/status\"\nwait $asking\n%sexit 0\n",
                           commands, needs_watchdog ? "kill -s KILL $watchdog\n" : "");
    g_autofree char *path = file_write_text_in(folder, "job.sh", script->str, error);
    g_autoptr(GPtrArray) words = words_new();
    if (!path || !run_options_add_words(words, gpu_run->options->launcher, "the launcher", error))
        return NULL;
    words_add_all(words, (char *[]){"/bin/sh", path, NULL});
    return g_steal_pointer(&words);
}

char *launcher_read_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) content = file_read(path, PRODUCT_SIZE_LIMIT, NULL);
    return g_strstrip(g_strdup(bytes_text(content)));
}

bool launcher_read_result(const char *folder, const char *tool, JobResult *result, GError **error)
{
    g_autofree char *status = launcher_read_file(folder, "status"),
                    *gpus = launcher_read_file(folder, "gpu");
    if (g_str_equal(status, NO_TOOL))
        return tool_fail_missing(tool, " on the node", error);
    if (!*status)
        return fail(error,
                    "the job did not run to its end; it was refused, cancelled or out of time");
    *result = (JobResult){(int)strtol(status, NULL, 10)};
    g_auto(GStrv) lines = g_strsplit(gpus, "\n", -1);
    Target target;
    for (char **line = lines; *line && target_parse(*line, &target, NULL); line++) {
        result->has_gpu = true;
        result->gpu =
            line == lines || result->gpu == target_number(&target) ? target_number(&target) : 0;
    }
    return true;
}

typedef struct {
    const GpuRun *gpu_run;
    GString *waiting; /* the launcher's own messages */
    size_t passed_on;
    bool has_started;
} Listener;

static void hear(const char *bytes, size_t size, bool is_error, void *data)
{
    Listener *listener = data;
    const GpuRun *gpu_run = listener->gpu_run;
    if (listener->has_started || !is_error) {
        gpu_run->print(bytes, size, is_error, gpu_run->data);
        return;
    }
    GString *text = g_string_append_len(listener->waiting, bytes, (gssize)size);
    for (const char *end;
         !listener->has_started && (end = strchr(text->str + listener->passed_on, '\n'));) {
        const char *line = text->str + listener->passed_on;
        size_t length = (size_t)(end + 1 - line);
        listener->passed_on += length;
        listener->has_started = memmem(line, length, STARTED, strlen(STARTED)) != NULL;
        if (!listener->has_started)
            gpu_run->print(line, length, true, gpu_run->data);
    }
    if (listener->has_started) {
        gpu_run_enter(gpu_run, PHASE_RUNNING);
        gpu_run->print(text->str + listener->passed_on, text->len - listener->passed_on, true,
                       gpu_run->data);
    }
}

bool launcher_run(const GpuRun *gpu_run, const char *folder, const char *tool, const char *commands,
                  JobResult *result, GError **error)
{
    const RunOptions *options = gpu_run->options;
    g_autofree char *input =
        options->input ? launcher_share(options, folder, options->input, error) : NULL;
    if (options->input && !input)
        return false;
    /* With a trap the shell outlasts the program, which Slurm might lose track of as an orphan. */
    g_autofree char *greeting = g_strconcat("trap exit TERM; printf '" STARTED "' >&2",
                                            input ? "; exec <" : NULL, input, NULL);
    g_autoptr(GPtrArray) words = write_script(gpu_run, folder, tool, greeting, commands, error);
    if (!words)
        return false;
    g_autoptr(GString) waiting = g_string_new("");
    Listener listener = {gpu_run, waiting};
    Command command = {.words = words,
                       .is_ended_gently = true,
                       .inherits_input = gpu_run->inherits_input && !input,
                       .inherits_output = gpu_run->inherits_output,
                       .hear = hear,
                       .hearer = &listener};
    if (run_options_has_launcher(options))
        gpu_run_enter(gpu_run, PHASE_QUEUED);
    g_auto(Output) output = {0};
    if (!process_run(&command, gpu_run->cancel, &output, error))
        return fail_prefixed(error, "the launcher: ");
    /* A launcher that gives the job a terminal merges the two streams, and so hides the start. */
    g_autofree char *status = launcher_read_file(folder, "status");
    if (listener.has_started || *status)
        return launcher_read_result(folder, tool, result, error);
    if (strstr(waiting->str, folder))
        return fail(error,
                    "the node cannot see %s; name a folder that it shares with this host, as "
                    "folder under [run] in your settings",
                    folder);
    return fail(error,
                "%s did not start the job; check the launcher's partition, resources and account",
                path_name(words->pdata[0]));
}

char **launcher_on_terminal(const GpuRun *gpu_run, const char *folder, const char *tool,
                            const char *commands, GError **error)
{
    /* An interrupt is meant for the commands. */
    g_autoptr(GPtrArray) words = write_script(gpu_run, folder, tool, "trap : INT", commands, error);
    if (!words)
        return NULL;
    const char *launcher = path_name(words->pdata[0]);
    if (word_in(launcher, WORDS("srun", "ssh")))
        g_ptr_array_insert(words, 1, g_strdup(g_str_equal(launcher, "srun") ? "--pty" : "-t"));
    return words_to_strv(words);
}
