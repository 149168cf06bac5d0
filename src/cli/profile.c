#include "cli/commands.h"
#include "cli/kernels.h"
#include "cli/run.h"
#include "report/heat.h"
#include "run/profiler.h"

/* Of the kernels that the profile has. `fitting` receives how many are not stale. */
static GPtrArray *lay_over(const Profile *profile, const KernelSet *set, unsigned *fitting)
{
    GPtrArray *heats = g_ptr_array_new_with_free_func((GDestroyNotify)heat_free);
    *fitting = 0;
    for (unsigned i = 0; i < set->kernels->len; i++) {
        g_autoptr(Heat) heat = heat_new(profile, set->build->listing, set->kernels->pdata[i]);
        *fitting += heat->state == HEAT_FITS;
        if (heat->state != HEAT_ABSENT)
            g_ptr_array_add(heats, g_steal_pointer(&heat));
    }
    /* Triton's instances share a symbol, so the launch of one is no stale profile of another. */
    for (unsigned i = heats->len; *fitting && i-- > 0;) {
        const Heat *heat = heats->pdata[i];
        if (heat->state == HEAT_STALE && heat->kernel->is_instance)
            g_ptr_array_remove_index(heats, i);
    }
    return heats;
}

/* Where the architecture was only a guess, the report knows better. */
static bool follow_report(const Options *options, const GpuRun *gpu_run, const Profile *profile,
                          KernelSet *set)
{
    unsigned gpu = options->order->report && !options->request->arch ? profile->gpu : 0;
    if (!gpu || gpu == target_number(&gpu_run->build->recipe->target))
        return false;
    say("the report is from a GPU of sm_%u, so building for that", gpu);
    g_autoptr(Request) request = request_copy(options->request);
    request->arch = g_strdup_printf("sm_%u", gpu);
    return kernel_set_build(options, request, set);
}

ExitStatus command_profile(const Options *options)
{
    g_auto(KernelSet) set = {0};
    g_auto(KernelSet) second = {0};
    if (!kernel_set_build(options, options->request, &set))
        return EXIT_TROUBLE;
    GpuRun gpu_run = gpu_run_for_shell(options, set.build, true);
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = profiler_run(&gpu_run, &error);
    if (!profile)
        return report_trouble(error);
    unsigned fitting;
    g_autoptr(GPtrArray) heats = lay_over(profile, &set, &fitting);
    if (heats->len && !fitting && follow_report(options, &gpu_run, profile, &second)) {
        g_ptr_array_unref(heats);
        heats = lay_over(profile, &second, &fitting);
    }
    print_profile(heats, (second.kernels ? second : set).build->listing->arch, &options->report);
    fflush(stdout);
    if (!fitting)
        say(heats->len ? "the profile is stale; take it again, or match its --arch and flags"
                       : "the profile has none of these kernels");
    return fitting ? EXIT_OK : EXIT_TROUBLE;
}
