#include "cli/subject.h"

#include "cli/print.h"
#include "listing/pattern.h"

void subject_clear(Subject *subject)
{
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

bool subject_build(const Options *options, const Request *request, Subject *subject)
{
    const Build *build = subject->build = build_run(&(Job){.request = request});
    print_diagnostics(build);
    if (!build->listing)
        return false;
    g_autofree char *no_kernel = build_explain_no_kernel(build);
    if (no_kernel)
        say("%s", no_kernel);
    g_autoptr(GError) error = NULL;
    subject->kernels = pattern_select(options->kernel, build->listing, &error);
    if (error)
        report_trouble(error);
    return subject->kernels && subject->kernels->len;
}
