#include "build/stages.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "build/disassemble.h"

#include <string.h>

typedef struct {
    const Job *job;
    const Recipe *recipe;
    const Plan *plan;
    const char *scratch;
    GString *log;
} Stages;

/* Leaves `*product` NULL if the step reports errors. */
static bool run_step(const Stages *stages, char **step, const char *product_name, GBytes **product,
                     GError **error)
{
    g_autoptr(GPtrArray) words = plan_command(step, stages->scratch);
    g_auto(GStrv) argv = words_to_strv(words);
    g_auto(GStrv) environment = plan_environment(stages->plan, stages->scratch);
    Command command = {(const char *const *)argv, stages->recipe->directory, environment, 0};
    g_auto(Output) output = {0};
    if (!process_run(&command, stages->job->cancel, &output, error))
        return false;
    if (output.signal)
        return fail(error, "%s crashed: %s", path_name(argv[0]), g_strsignal(output.signal));
    g_string_append(stages->log, bytes_text(output.err));
    g_string_append(stages->log, bytes_text(output.out));
    if (!output.succeeded)
        return true;
    g_autofree char *path = g_build_filename(stages->scratch, product_name, NULL);
    return (*product = file_read(path, PRODUCT_SIZE_LIMIT, error)) != NULL;
}

/* cicc writes a quote in a file's name as \", but ptxas reads only \042. */
static bool escape_file_names(const Stages *stages, GBytes **ptx, GError **error)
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
        return true;
    g_string_append(escaped, copied);
    g_bytes_unref(*ptx);
    *ptx = bytes_from_text(escaped->str);
    g_autofree char *path = g_build_filename(stages->scratch, PLAN_PTX, NULL);
    return file_write(path, *ptx, error);
}

static bool compile(const Stages *stages, GBytes *preprocessed, Products *products, GError **error)
{
    g_autofree char *input = g_build_filename(stages->scratch, PLAN_PREPROCESSED, NULL);
    job_enter(stages->job, STAGE_COMPILING);
    g_string_truncate(stages->log, 0);
    g_clear_pointer(&products->ptx, g_bytes_unref);
    return file_write(input, preprocessed, error) &&
           run_step(stages, stages->plan->compile, PLAN_PTX, &products->ptx, error) &&
           escape_file_names(stages, &products->ptx, error);
}

bool stages_run(const Job *job, const Recipe *recipe, const Plan *plan, GBytes *preprocessed,
                Products *products, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autoptr(GString) log = g_string_new("");
    Stages stages = {job, recipe, plan, scratch, log};
    if (!scratch || !compile(&stages, preprocessed, products, error))
        return false;

    /* With no kernel to call them, device functions are dropped; show them instead of nothing. */
    g_autoptr(Plan) keeping = NULL;
    if (products->ptx && !ptx_has_entry(products->ptx)) {
        stages.plan = keeping = plan_new(recipe, true, job->cancel, error);
        if (!keeping || !compile(&stages, preprocessed, products, error))
            return false;
    }
    if (products->ptx) {
        job_enter(job, STAGE_ASSEMBLING);
        if (!run_step(&stages, stages.plan->assemble, PLAN_CUBIN, &products->cubin, error))
            return false;
    }
    products->log = bytes_from_text(log->str);
    if (!products->cubin)
        return true;
    job_enter(job, STAGE_DISASSEMBLING);
    return disassemble(recipe->toolkit->disassemblers, products, NULL, job->cancel, error);
}
