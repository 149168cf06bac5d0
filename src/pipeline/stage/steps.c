#include "pipeline/stage/steps.h"

#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/words.h"

#include <string.h>

/* Runs one of the plan's commands on an input, in a folder of its own. */
static Scratch *run_step(const Compilation *compilation, char **step, const char *const *more,
                         const char *input_name, GBytes *input, Output *output, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *path = scratch ? file_write_in(scratch, input_name, input, error) : NULL;
    if (!path)
        return NULL;
    g_autoptr(GPtrArray) words = plan_command(step, scratch);
    words_add_all(words, (char *const *)more);
    g_auto(GStrv) environment = plan_environment(compilation->plan, scratch);
    Command command = {.words = words,
                       .directory = compilation->recipe->directory,
                       .environment = environment,
                       .has_no_data = true,
                       .niceness = compilation->niceness};
    if (step == compilation->plan->compile && compilation->compiling_in)
        compilation->compiling_in(scratch, compilation->listener);
    if (!process_run(&command, compilation->cancel, output, error))
        return NULL;
    if (output->signal) {
        fail(error, "%s crashed: %s", path_name(step[0]), g_strsignal(output->signal));
        return NULL;
    }
    return g_steal_pointer(&scratch);
}

/* Leaves `*product` NULL if the step reported errors. */
static bool take_product(Compilation *compilation, const Output *output, const char *folder,
                         const char *name, GBytes **product, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (output->succeeded && !(*product = file_read(path, PRODUCT_SIZE_LIMIT, error)))
        return false;
    g_autofree char *log = g_strconcat(bytes_text(compilation->products.log),
                                       bytes_text(output->err), bytes_text(output->out), NULL);
    g_bytes_unref(compilation->products.log);
    compilation->products.log = bytes_from_text(log);
    compilation->has_failed = !output->succeeded;
    return true;
}

/* cicc writes a quote in a file's name as \", but ptxas reads only \042. */
static void escape_file_names(GBytes **ptx)
{
    const char *text = bytes_text(*ptx), *copied = text;
    g_autoptr(GString) escaped = g_string_new("");
    for (const char *line = text; (line = strstr(line, "\n\t.file\t")); line++) {
        const char *end = strchrnul(line + 1, '\n'), *quote = memchr(line, '"', end - line);
        const char *close = memrchr(line, '"', end - line);
        while (quote != close && (quote = strchr(quote + 1, '"')) != close) {
            g_string_append(g_string_append_len(escaped, copied, quote - copied), "042");
            copied = quote + 1;
        }
    }
    if (copied == text)
        return;
    g_string_append(escaped, copied);
    g_bytes_unref(*ptx);
    *ptx = bytes_from_text(escaped->str);
}

bool step_take_ptx(Compilation *compilation, const Output *output, const char *folder,
                   GError **error)
{
    if (!take_product(compilation, output, folder, PLAN_PTX, &compilation->products.ptx, error))
        return false;
    escape_file_names(&compilation->products.ptx);
    return true;
}

bool step_compile(Compilation *compilation, GError **error)
{
    g_auto(Output) output = {0};
    g_autoptr(Scratch) folder = run_step(compilation, compilation->plan->compile, NULL,
                                         PLAN_PREPROCESSED, compilation->text, &output, error);
    return folder && step_take_ptx(compilation, &output, folder, error);
}

bool step_assemble(Compilation *compilation, const char *const *more, GError **error)
{
    g_auto(Output) output = {0};
    g_autoptr(Scratch) folder = run_step(compilation, compilation->plan->assemble, more, PLAN_PTX,
                                         compilation->products.ptx, &output, error);
    return folder && take_product(compilation, &output, folder, PLAN_CUBIN,
                                  &compilation->products.cubin, error);
}
