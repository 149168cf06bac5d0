#include "pipeline/frontend/triton/python.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/words.h"

#include <string.h>

enum { WARM_NICENESS = 3, OUTPUT_TO_QUOTE = 600 };

char *python_write_helper(const char *folder, GError **error)
{
    g_autoptr(GBytes) text = embedded_file("src/pipeline/frontend/triton/helper.py");
    return file_write_in(folder, "cupane_helper.py", text, error);
}

/* Neither Triton's cache nor the project's __pycache__ gets anything of ours. */
static char **helper_environment(const char *folder)
{
    char **environment = g_get_environ();
    environment = g_environ_setenv(environment, "TRITON_CACHE_DIR", folder, TRUE);
    environment = g_environ_setenv(environment, "TMPDIR", folder, TRUE);
    environment = g_environ_setenv(environment, "PYTHONDONTWRITEBYTECODE", "1", TRUE);
    for (const char *const *name =
             WORDS("TRITON_INTERPRET", "TRITON_DISABLE_LINE_INFO", "TRITON_STORE_BINARY_ONLY");
         *name; name++)
        environment = g_environ_unsetenv(environment, *name);
    return environment;
}

static bool is_ready(GPid pid, void *data G_GNUC_UNUSED)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/cwd/ready", pid);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool park(GPid pid, void *data, GCancellable *stop)
{
    return process_await(pid, is_ready, data, stop) && process_stop(pid);
}

Standby *python_start(const Recipe *recipe)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *helper = folder ? python_write_helper(folder, NULL) : NULL;
    if (!helper)
        return NULL;
    g_auto(GStrv) environment = helper_environment(folder);
    Command command = {.argv = WORDS(recipe->python, helper, "compile", folder),
                       .directory = folder,
                       .environment = environment,
                       .niceness = WARM_NICENESS};
    return standby_start(&command, g_steal_pointer(&folder), park, NULL);
}

static bool write_request(const char *folder, const json_t *request, GError **error)
{
    g_autofree char *text = json_dumps(request, 0);
    g_autofree char *path = file_write_text_in(folder, "request.json", text, error);
    return path != NULL;
}

static bool read_reply(const char *folder, ReplyReader take, void *data)
{
    g_autofree char *path = g_build_filename(folder, "reply.json", NULL);
    g_autoptr(json_t) reply = json_load_file(path, 0, NULL);
    if (reply)
        take(reply, folder, data);
    return reply != NULL;
}

bool python_ask(const Recipe *recipe, Standby *warm, const json_t *request, ReplyReader take,
                void *data, GCancellable *cancel, GError **error)
{
    g_autoptr(Standby) standby = warm;
    g_auto(Output) output = {0};
    if (standby && standby_claim(standby, cancel) &&
        write_request(standby_folder(standby), request, NULL) &&
        standby_finish(standby, cancel, &output) && read_reply(standby_folder(standby), take, data))
        return true;

    output_clear(&output);
    g_autoptr(Scratch) folder = scratch_new(error);
    g_autofree char *helper = folder ? python_write_helper(folder, error) : NULL;
    if (!helper || !write_request(folder, request, error))
        return false;
    g_auto(GStrv) environment = helper_environment(folder);
    Command command = {.argv = WORDS(recipe->python, helper, "compile", folder),
                       .directory = folder,
                       .environment = environment};
    if (!process_run(&command, cancel, &output, error))
        return false;
    if (read_reply(folder, take, data))
        return true;
    g_autofree char *said = g_strchomp(g_strdup(bytes_text(output.err)));
    const char *end = said + strlen(said) - MIN(strlen(said), OUTPUT_TO_QUOTE);
    if (output.signal)
        return fail(error, "Triton crashed (%s): %s", g_strsignal(output.signal), end);
    return fail(error, "%s", *end ? end : "Python ended without an answer");
}
