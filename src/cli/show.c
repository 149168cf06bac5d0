#include "report/show.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/kernels.h"
#include "pipeline/architectures.h"

ExitStatus command_show(const Options *options)
{
    g_auto(KernelSet) set = {0};
    if (!kernel_set_build(options, options->request, &set) ||
        (options->report.sass && !set.build->has_sass))
        return EXIT_TROUBLE;
    g_autoptr(GPtrArray) others = architectures_others(set.build->recipe);
    g_autofree char *list = words_join(others, ", ");
    if (others->len)
        say("showing %s; there is also code for %s, which --arch chooses", set.build->listing->arch,
            list);
    if (options->report.json || options->report.explain)
        kernel_set_analyse(&set, options->report.launch,
                           options->report.sass || !options->report.ptx);
    print_show(&set, &options->report);
    return EXIT_OK;
}
