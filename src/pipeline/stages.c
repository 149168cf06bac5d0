#include "pipeline/stages.h"

#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/words.h"
#include "pipeline/disassemble.h"
#include "pipeline/preview.h"

#include <string.h>

/* Runs one of the plan's commands on an input, in a folder of its own. */
static Scratch *run_step(const Work *work, char **step, const char *const *more,
                         const char *input_name, GBytes *input, Output *output, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *path = scratch ? g_build_filename(scratch, input_name, NULL) : NULL;
    if (!scratch || !file_write(path, input, error))
        return NULL;
    g_autoptr(GPtrArray) words = plan_command(step, scratch);
    words_add_all(words, (char *const *)more);
    g_auto(GStrv) argv = words_to_strv(words);
    g_auto(GStrv) environment = plan_environment(work->plan, scratch);
    Command command = {(const char *const *)argv, work->recipe->directory, environment,
                       .has_no_data = true};
    if (!process_run(&command, work->job->cancel, output, error) ||
        (output->signal &&
         !fail(error, "%s crashed: %s", path_name(argv[0]), g_strsignal(output->signal))))
        return NULL;
    return g_steal_pointer(&scratch);
}

/* Leaves `*product` NULL if the step reported errors. */
static bool take_product(Work *work, const Output *output, const char *folder, const char *name,
                         GBytes **product, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (output->succeeded && !(*product = file_read(path, PRODUCT_SIZE_LIMIT, error)))
        return false;
    g_autofree char *log = g_strconcat(bytes_text(work->products->log), bytes_text(output->err),
                                       bytes_text(output->out), NULL);
    g_bytes_unref(work->products->log);
    work->products->log = bytes_from_text(log);
    work->has_failed = !output->succeeded;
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

bool stages_take_ptx(Work *work, const Output *output, const char *folder, GError **error)
{
    if (!take_product(work, output, folder, PLAN_PTX, &work->products->ptx, error))
        return false;
    escape_file_names(&work->products->ptx);
    return true;
}

static bool compile(Work *work, GError **error)
{
    g_auto(Output) output = {0};
    g_autoptr(Scratch) folder = run_step(work, work->plan->compile, NULL, PLAN_PREPROCESSED,
                                         work->preprocessed, &output, error);
    return folder && stages_take_ptx(work, &output, folder, error);
}

bool stages_assemble(Work *work, const char *const *more, GError **error)
{
    g_auto(Output) output = {0};
    g_autoptr(Scratch) folder =
        run_step(work, work->plan->assemble, more, PLAN_PTX, work->products->ptx, &output, error);
    return folder && take_product(work, &output, folder, PLAN_CUBIN, &work->products->cubin, error);
}

/* With no kernel to call them, device functions are dropped; show them instead of nothing. */
static bool keep_functions(Work *work, GError **error)
{
    g_autoptr(Plan) keeping = plan_new(work->recipe, true, work->job->cancel, error);
    Work again = *work;
    again.plan = keeping;
    products_clear(work->products);
    bool ok = keeping && compile(&again, error) &&
              (again.has_failed || stages_assemble(&again, NULL, error));
    work->has_failed = again.has_failed;
    return ok;
}

static bool stages_disassemble(Work *work, Shortcuts *shortcuts, GError **error)
{
    return shortcuts_take(shortcuts, STAGE_DISASSEMBLING, work) ||
           disassemble(work->recipe->toolkit->disassemblers, work->products, NULL,
                       work->job->cancel, error);
}

bool stages_run(Work *work, Shortcuts *shortcuts, GError **error)
{
    const Products *products = work->products;
    job_enter(work->job, STAGE_COMPILING);
    if (!shortcuts_take(shortcuts, STAGE_COMPILING, work) && !compile(work, error))
        return false;
    if (work->has_failed || products->sass)
        return true;

    bool has_kernel = ptx_has_entry(products->ptx);
    g_autoptr(Preview) preview G_GNUC_UNUSED = has_kernel ? preview_start(work, shortcuts) : NULL;
    job_enter(work->job, STAGE_ASSEMBLING);
    if (!(has_kernel ? stages_assemble(work, NULL, error) : keep_functions(work, error)))
        return false;
    if (work->has_failed)
        return true;
    job_enter(work->job, STAGE_DISASSEMBLING);
    return stages_disassemble(work, shortcuts, error);
}
