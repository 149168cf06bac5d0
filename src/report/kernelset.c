#include "report/kernelset.h"

#include "analysis/live_registers.h"

void kernel_set_analyse(KernelSet *set, Launch launch, bool counts_live_registers)
{
    set->analyses = g_ptr_array_new_with_free_func((GDestroyNotify)analysis_free);
    for (unsigned i = 0; i < set->kernels->len; i++)
        g_ptr_array_add(set->analyses, analysis_new(set->build->listing, set->kernels->pdata[i]));
    FOR_EACH(Analysis, analysis, set->analyses)
        analysis->launch = launch;
    if (counts_live_registers)
        live_registers_count(set->analyses, set->build->recipe, NULL);
}

void kernel_set_clear(KernelSet *set)
{
    g_clear_pointer(&set->analyses, g_ptr_array_unref);
    g_clear_pointer(&set->kernels, g_ptr_array_unref);
    g_clear_pointer(&set->build, build_unref);
}

GArray *kernel_sets_new(void)
{
    GArray *sets = g_array_new(FALSE, FALSE, sizeof(KernelSet));
    g_array_set_clear_func(sets, (GDestroyNotify)kernel_set_clear);
    return sets;
}

char *kernel_title(const Kernel *kernel, const Build *build)
{
    g_autofree char *title = build ? build_title(build) : NULL;
    return title ? g_strdup_printf("%s (%s)", kernel->label, title) : g_strdup(kernel->label);
}
