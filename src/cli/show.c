#include "base/words.h"
#include "cli/commands.h"
#include "cli/subject.h"
#include "pipeline/architectures.h"
#include "pipeline/pressure.h"
#include "report/interleave.h"
#include "report/json.h"
#include "report/print.h"

static void mention_other_architectures(const Build *build)
{
    g_autoptr(GPtrArray) others = architectures_others(build->recipe);
    g_autofree char *list = words_join(others, ", ");
    if (others->len)
        say("showing %s; there is also code for %s, which --arch chooses", build->listing->arch,
            list);
}

ExitStatus command_show(const Options *options)
{
    g_auto(Subject) subject = {0};
    if (!subject_build(options, options->request, &subject) ||
        (options->sass && !subject.build->has_sass))
        return EXIT_TROUBLE;
    const Listing *listing = subject.build->listing;
    mention_other_architectures(subject.build);
    unsigned forms = (options->ptx || !options->sass ? WITH_PTX : 0) |
                     (options->sass || !options->ptx ? WITH_SASS : 0);
    if (forms & WITH_SASS && (options->json || options->explain))
        subject.pressure = pressure_measure(subject.build->recipe, subject.kernels, NULL);
    if (options->json) {
        json_print_listing(&subject, 1, options->launch,
                           forms | (options->explain ? WITH_EXPLANATIONS : 0));
        return EXIT_OK;
    }
    for (unsigned i = 0; i < subject.kernels->len; i++) {
        const Kernel *kernel = subject.kernels->pdata[i];
        if (i > 0)
            putchar('\n');
        print_heading(stdout, subject.build, kernel, options->launch);
        if (forms & WITH_PTX)
            print_ptx_listing(stdout, listing, kernel, options->explain);
        if (forms == (WITH_PTX | WITH_SASS) && kernel->ptx_functions->len && kernel->length)
            putchar('\n');
        g_autoptr(Analysis) analysis = options->explain ? subject_analyse(&subject, i) : NULL;
        if (forms & WITH_SASS)
            print_sass_listing(stdout, listing, kernel, analysis);
    }
    return EXIT_OK;
}
