#include "run/plainrun.h"

#include "base/file.h"
#include "base/words.h"
#include "pipeline/frontend/remote/bundle.h"
#include "pipeline/frontend/remote/reply.h"
#include "run/program.h"
#include "run/script.h"

#include <string.h>
#include <unistd.h>

static bool run_here(const GpuRun *gpu_run, int *status, GError **error)
{
    g_auto(Program) program = {0};
    if (!program_prepare(gpu_run, FOR_RUNNING, &program, error))
        return false;
    /* Into a pipe, a program would print nothing until its buffer is full. */
    bool needs_lines = program.is_ours &&
                       (!gpu_run->inherits_output || run_options_has_launcher(gpu_run->options));
    g_autofree char *commands =
        g_strconcat(needs_lines ? "stdbuf -oL " : "", program.command, NULL);
    JobResult result;
    if (!launcher_run(gpu_run, program.folder, NULL, commands, &result, error))
        return false;
    g_autoptr(GError) doubt = NULL;
    if (!program_check_gpu(gpu_run, &result, &doubt))
        gpu_run_note(gpu_run, "%s", doubt->message);
    *status = result.status;
    return !gpu_run->build->recipe->python || script_keep_launches(gpu_run, program.folder, error);
}

/* It is sent whole, so a terminal, where it would have to be typed first, gives none. */
static GBytes *read_input(const GpuRun *gpu_run, GError **error)
{
    char *text = NULL;
    size_t size = 0;
    if (gpu_run->options->input)
        return file_read(gpu_run->options->input, SOURCE_SIZE_LIMIT, error);
    if (gpu_run->inherits_input && !isatty(STDIN_FILENO))
        g_file_get_contents("/dev/stdin", &text, &size, NULL);
    return g_bytes_new_take(text, size);
}

static void print_lines(const GpuRun *gpu_run, const Bundle *bundle, const json_t *result)
{
    for (int is_error = 0; is_error <= 1; is_error++) {
        g_autofree char *raw =
            reply_text(bundle, json_object_get(result, is_error ? "stderr" : "stdout"));
        g_autofree char *text = printable(raw);
        gpu_run->print(text, strlen(text), is_error, gpu_run->data);
    }
}

static bool run_on_server(const GpuRun *gpu_run, int *status, GError **error)
{
    const Recipe *recipe = gpu_run->build->recipe;
    if (gpu_run->options->program)
        return fail(error, "a Compiler Explorer server runs only what it builds, so not --program");
    if (!recipe->server->can_execute)
        return fail(error,
                    "%s does not run programs of %s; cupane doctor --remote lists the "
                    "compilers for which it does",
                    recipe->server->host, recipe->server->name);
    g_autoptr(GPtrArray) arguments = words_new();
    g_autoptr(GBytes) input = read_input(gpu_run, error);
    if (!input ||
        !run_options_add_words(arguments, gpu_run->options->arguments, "the arguments", error))
        return false;
    g_autoptr(Bundle) bundle = bundle_new(recipe, NULL, true, error);
    if (!bundle)
        return false;
    g_autofree char *notice = bundle_describe(bundle, recipe);
    gpu_run_note(gpu_run, "%s", notice);
    gpu_run_enter(gpu_run, PHASE_RUNNING);
    json_t *parameters =
        json_pack("{so so}", "args", json_words(arguments), "stdin", json_text(bytes_text(input)));
    g_autoptr(json_t) reply = bundle_send(bundle, recipe, parameters, gpu_run->cancel, error);
    if (!reply)
        return false;
    if (!json_is_true(json_object_get(reply, "didExecute"))) {
        print_lines(gpu_run, bundle, json_object_get(reply, "buildResult"));
        print_lines(gpu_run, bundle, reply);
        return fail(error, "%s did not run the program", recipe->server->host);
    }
    print_lines(gpu_run, NULL, reply);
    if (json_is_true(json_object_get(reply, "truncated")))
        gpu_run_note(gpu_run, "the server cut the output short");
    *status = (int)json_integer_value(json_object_get(reply, "code"));
    if (json_is_true(json_object_get(reply, "timedOut")))
        return fail(error, "%s stopped the program at its time limit", recipe->server->host);
    return true;
}

bool plain_run(const GpuRun *gpu_run, int *status, GError **error)
{
    bool is_remote = gpu_run->build->recipe->front_end->is_remote;
    if (!(is_remote ? run_on_server : run_here)(gpu_run, status, error))
        return false;
    g_autofree char *failure = program_describe_status(*status);
    if (failure)
        gpu_run_note(gpu_run, "%s", failure);
    return true;
}
