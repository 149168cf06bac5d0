#include "pipeline/stage/stages.h"

#include "pipeline/disassemble.h"
#include "pipeline/shortcut/reuse.h"
#include "pipeline/stage/steps.h"

/* With no kernel to call them, device functions are dropped; show them instead of nothing. */
static bool keep_functions(Compilation *compilation, GError **error)
{
    g_autoptr(Plan) keeping = plan_new(compilation->recipe, true, compilation->cancel, error);
    if (!keeping)
        return false;
    Plan *usual = compilation->plan;
    compilation->plan = keeping;
    products_clear(&compilation->products);
    bool ok = step_compile(compilation, error);
    if (ok && !compilation->has_failed)
        ok = step_assemble(compilation, NULL, error);
    compilation->plan = usual;
    return ok;
}

bool stages_run(const Job *job, Compilation *compilation, Shortcuts *shortcuts, Preview *preview,
                GError **error)
{
    if (preview) {
        compilation->niceness = BACKGROUND_NICENESS;
        compilation->compiling_in = preview_take_folder;
        compilation->listener = preview;
    }
    job_enter(job, STAGE_COMPILING);
    if (!shortcuts_compile(shortcuts, compilation) && !step_compile(compilation, error))
        return false;
    if (compilation->has_failed)
        return true;

    bool has_kernel = ptx_has_entry(compilation->products.ptx);
    compilation->compiling_in = NULL;
    if (has_kernel)
        preview_take_ptx(preview, compilation->products.ptx);
    job_enter(job, STAGE_ASSEMBLING);
    if (has_kernel && reuse_build(shortcuts, compilation))
        return true;
    bool ok = true;
    if (!has_kernel)
        ok = keep_functions(compilation, error);
    else if (!shortcuts_assemble(shortcuts, compilation, NULL))
        ok = step_assemble(compilation, NULL, error);
    if (!ok || compilation->has_failed)
        return ok;

    job_enter(job, STAGE_DISASSEMBLING);
    return shortcuts_disassemble(shortcuts, compilation) ||
           disassemble(compilation->recipe->toolkit->disassemblers, &compilation->products, NULL,
                       compilation->cancel, error);
}
