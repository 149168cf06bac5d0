#include "cli/kernels.h"

#include "base/path.h"
#include "base/words.h"
#include "cli/commands.h"
#include "listing/names/pattern.h"
#include "listing/nearest.h"
#include "pipeline/advice.h"
#include "pipeline/architectures.h"
#include "pipeline/build.h"
#include "toolchain/filetype.h"

/* Leaves out those in `said`, a set of lines that may be NULL, and adds the others to it. */
static void print_new_diagnostics(const Build *build, GHashTable *said)
{
    static const Ink inks[] = {
        [SEVERITY_NOTE] = INK_DIM, [SEVERITY_WARNING] = INK_YELLOW, [SEVERITY_ERROR] = INK_RED};
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH(const Diagnostic, diagnostic, build->diagnostics) {
        char *line = diagnostic_format(diagnostic);
        g_ptr_array_add(lines, line);
        if (!said || !g_hash_table_contains(said, line))
            print(stderr, inks[diagnostic->severity], "%s%s\n",
                  diagnostic->path ? "" : "cupane: ", line);
    }
    for (unsigned i = 0; said && i < lines->len; i++)
        g_hash_table_add(said, g_strdup(lines->pdata[i]));
}

/* As soon as they are known: one may say that files are about to be sent. */
static void print_notes(Recipe *recipe, void *unused G_GNUC_UNUSED)
{
    say_each(recipe->notes);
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

/* FILE:LINE selects the kernels that have code from that line; in a source, else the nearest. */
static void narrow_to_line(KernelSet *set, unsigned line, bool has_pattern)
{
    const char *path = path_for_display(set->build->file);
    const char *among = has_pattern ? " that --kernel selects" : "";
    if (g_str_has_suffix(path, ".ptx")) {
        for (unsigned i = set->kernels->len; i-- > 0;) {
            const Kernel *kernel = set->kernels->pdata[i];
            const PtxFunction *function = ptx_function_at(kernel->module->ptx, line);
            if (!g_ptr_array_find(kernel->ptx_functions, function, NULL))
                g_ptr_array_remove_index(set->kernels, i);
        }
        if (!set->kernels->len)
            say("%s:%u is in no kernel%s; leave the line out", path, line, among);
        return;
    }
    uint32_t file = set->build->listing->main_file;
    g_autoptr(GPtrArray) all = set->kernels;
    set->kernels = kernels_nearest(all, file, line);
    if (!set->kernels->len)
        say("no kernel%s has code from %s", among, path);
    else if (!kernel_line_cost(set->kernels->pdata[0], file, line))
        say("%s:%u has no code in any kernel%s; taking the nearest", path, line, among);
}

/* A pattern that selects nothing sets `error`; what the others select is kept all the same. */
static bool choose_kernels(const Options *options, KernelSet *set, GError **error)
{
    const Build *build = set->build;
    set->kernels = pattern_select(options->request->kernel, build->listing, error);
    if (!set->kernels)
        set->kernels =
            pattern_filter(options->request->kernel, build->listing->kernels, match_kernel);
    if (!set->kernels->len)
        return false;
    if (!options->request->kernel && is_header_name(build->file))
        narrow_to_header(build->listing, set->kernels);
    if (options->line)
        narrow_to_line(set, options->line, options->request->kernel != NULL);
    return set->kernels->len > 0;
}

static void print_remarks(const Build *build)
{
    FOR_EACH(const Template, template, build->templates) {
        g_autofree char *instance = g_strdup_printf("%s<%s>", template->name, template->parameters);
        g_autofree char *quoted = word_quote(instance);
        if (template->is_proposal)
            say("%s needs its specialisation; launch it once with cupane run, or correct this "
                "guess: --instantiate %s",
                template->name, quoted);
        else
            say("%s is a template that nothing instantiates; add --instantiate %s", template->name,
                quoted);
    }
    g_autofree char *no_kernel = advice_no_kernel(build);
    if (no_kernel && (!build->templates->len || build->listing->kernels->len))
        say("%s", no_kernel);
}

bool kernel_set_build(const Options *options, const Request *request, KernelSet *set)
{
    set->build = build_run(&(Job){.request = request, .observer.recipe = print_notes});
    print_new_diagnostics(set->build, NULL);
    if (!set->build->listing)
        return false;
    print_remarks(set->build);
    g_autoptr(GError) error = NULL;
    bool has_kernels = choose_kernels(options, set, &error);
    if (error)
        report_trouble(error);
    return has_kernels && !error;
}

GArray *kernel_sets_build(const Options *options, bool *is_complete)
{
    g_autoptr(GPtrArray) builds =
        architectures_build(&(Job){.request = options->request, .observer.recipe = print_notes});
    GArray *sets = kernel_sets_new();
    g_autoptr(GHashTable) said = string_table_new(NULL);
    g_autoptr(GError) error = NULL;
    bool has_every_pattern = false;
    *is_complete = true;
    FOR_EACH(Build, build, builds) {
        KernelSet set = {.build = build_ref(build)};
        print_new_diagnostics(build, said);
        bool was_built = build->listing != NULL;
        *is_complete &= was_built;
        if (!build->listing && build->recipe && builds->len > 1)
            say("the build for sm_%s failed", build->recipe->target.sass);
        if (build->listing && build == builds->pdata[0])
            print_remarks(build);
        g_autoptr(GError) unmatched = NULL;
        if (build->listing && choose_kernels(options, &set, &unmatched))
            g_array_append_val(sets, set);
        else
            kernel_set_clear(&set);
        if (unmatched && !error)
            error = g_error_copy(unmatched);
        has_every_pattern |= was_built && !unmatched;
    }
    /* A kernel need not exist for every architecture. */
    if (error && !has_every_pattern) {
        report_trouble(error);
        g_array_set_size(sets, 0);
    }
    return sets;
}
