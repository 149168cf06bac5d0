#include "pipeline/stage/stages.h"

#include "pipeline/disassemble.h"
#include "pipeline/stage/preview.h"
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

bool stages_run(const Job *job, const Build *build, Compilation *compilation, Shortcuts *shortcuts,
                GError **error)
{
    job_enter(job, STAGE_COMPILING);
    if (!shortcuts_compile(shortcuts, compilation) && !step_compile(compilation, error))
        return false;
    if (compilation->has_failed)
        return true;

    bool has_kernel = ptx_has_entry(compilation->products.ptx);
    g_autoptr(Preview) preview G_GNUC_UNUSED =
        has_kernel ? preview_start(job, build, compilation, shortcuts) : NULL;
    job_enter(job, STAGE_ASSEMBLING);
    bool ok =
        has_kernel ? step_assemble(compilation, NULL, error) : keep_functions(compilation, error);
    if (!ok || compilation->has_failed)
        return ok;

    job_enter(job, STAGE_DISASSEMBLING);
    return shortcuts_disassemble(shortcuts, compilation) ||
           disassemble(compilation->recipe->toolkit->disassemblers, &compilation->products, NULL,
                       compilation->cancel, error);
}
