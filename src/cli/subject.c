#include "cli/subject.h"

#include "build/advice.h"
#include "build/pressure.h"
#include "cli/print.h"
#include "listing/pattern.h"
#include "toolchain/filetype.h"

Analysis *subject_analyse(const Subject *subject, unsigned index)
{
    Analysis *analysis = analysis_new(subject->build->listing, subject->kernels->pdata[index]);
    analysis->live = subject->pressure ? pressure_take(subject->pressure, analysis->kernel) : NULL;
    return analysis;
}

void subject_clear(Subject *subject)
{
    g_clear_pointer(&subject->pressure, g_hash_table_unref);
    g_clear_pointer(&subject->build, build_unref);
    g_clear_pointer(&subject->kernels, g_ptr_array_unref);
}

void print_diagnostics(const Build *build)
{
    static const Ink inks[] = {
        [SEVERITY_NOTE] = INK_DIM, [SEVERITY_WARNING] = INK_YELLOW, [SEVERITY_ERROR] = INK_RED};
    for (unsigned i = 0; i < build->diagnostics->len; i++) {
        const Diagnostic *diagnostic = build->diagnostics->pdata[i];
        g_autofree char *line = diagnostic_format(diagnostic);
        print(stderr, inks[diagnostic->severity], "%s%s\n",
              diagnostic->path ? "" : "cupane: ", line);
    }
}

/* As soon as they are known: one may say that files are about to be sent. */
static void print_notes(Recipe *recipe, void *unused G_GNUC_UNUSED)
{
    for (unsigned i = 0; i < recipe->notes->len; i++)
        say("%s", (char *)recipe->notes->pdata[i]);
}

static void print_advice(const Build *build)
{
    for (unsigned i = 0; i < build->templates->len; i++) {
        const Template *template = build->templates->pdata[i];
        say("%s is a template that nothing instantiates; add --instantiate '%s<%s>'",
            template->name, template->name, template->parameters);
    }
}

/* Of the source that includes a header, only the kernels that have code from the header. */
static void narrow_to_header(const Listing *listing, GPtrArray *kernels)
{
    unsigned count = 0;
    for (unsigned i = 0; i < kernels->len; i++)
        count += kernel_first_line_in(kernels->pdata[i], listing->main_file) != 0;
    for (unsigned i = kernels->len; count && i-- > 0;)
        if (!kernel_first_line_in(kernels->pdata[i], listing->main_file))
            g_ptr_array_remove_index(kernels, i);
}

bool subject_build(const Options *options, const Request *request, Subject *subject)
{
    const Build *build = subject->build =
        build_run(&(Job){.request = request, .observer.recipe = print_notes});
    print_diagnostics(build);
    if (!build->listing)
        return false;
    print_advice(build);
    g_autofree char *no_kernel = advice_no_kernel(build);
    if (no_kernel && (!build->templates->len || build->listing->kernels->len))
        say("%s", no_kernel);
    g_autoptr(GError) error = NULL;
    subject->kernels = pattern_select(options->kernel, build->listing, &error);
    if (error)
        report_trouble(error);
    if (subject->kernels && !options->kernel && is_header_name(build->file))
        narrow_to_header(build->listing, subject->kernels);
    return subject->kernels && subject->kernels->len;
}
