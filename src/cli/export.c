#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/kernels.h"
#include "pipeline/architectures.h"
#include "report/show.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool write_part(const char *stem, const char *extension, GBytes *content, GError **error)
{
    g_autofree char *path = g_strconcat(stem, extension, NULL);
    if (!content)
        return true;
    /* A link here may be a stranger's, and lead to any of the user's files. */
    if (unlink(path) != 0 && errno != ENOENT)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    if (!file_write(path, content, error))
        return false;
    print(stdout, INK_PLAIN, "%s\n", path);
    return true;
}

static bool write_modules(const char *stem, const Listing *listing, GBytes *sass, GError **error)
{
    for (unsigned i = 0; i < listing->modules->len; i++) {
        const Module *module = listing->modules->pdata[i];
        /* A library has a module for each of its sources. */
        g_autofree char *own =
            listing->modules->len > 1 ? g_strdup_printf("%s.%u", stem, i + 1) : g_strdup(stem);
        if (!write_part(own, ".ptx", module->ptx->original, error) ||
            (i == 0 && !write_part(stem, ".sass", sass, error)) ||
            !write_part(own, ".cubin", module->cubin ? module->cubin->bytes : NULL, error))
            return false;
    }
    return true;
}

static ExitStatus export_one(const Options *options, const Request *request, const KernelSet *set)
{
    const Listing *listing = set->build->listing;
    g_autofree char *name = path_stem(options->request->file);
    /* Several -gencode may name one architecture, as in "compute_80,sm_80". */
    bool is_pair = request->arch && strchr(request->arch, ',');
    g_autofree char *arch = replace_all(is_pair ? request->arch : listing->arch, ",", ".");
    g_autofree char *file = g_strconcat(name, ".", arch, NULL);
    g_autofree char *stem = g_build_filename(options->output ? options->output : "", file, NULL);
    g_autoptr(GBytes) sass = set->build->has_sass ? show_sass_text(set) : NULL;
    g_autoptr(GError) error = NULL;
    if (options->output && g_mkdir_with_parents(options->output, 0777) != 0)
        fail(&error, "cannot create %s: %s", options->output, g_strerror(errno));
    else if (write_modules(stem, listing, sass, &error) && build_explain_no_sass(set->build))
        fail(&error, "%s", build_explain_no_sass(set->build)->message);
    return error ? report_trouble(error) : EXIT_OK;
}

/* A build that reused kernels has no cubin of the whole unit. */
static bool build_whole(const Options *options, const Request *request, KernelSet *set)
{
    if (!kernel_set_build(options, request, set))
        return false;
    if (!set->build->listing->is_patched)
        return true;
    g_autoptr(Request) afresh = request_copy(request);
    afresh->no_cache = true;
    kernel_set_clear(set);
    return kernel_set_build(options, afresh, set);
}

ExitStatus command_export(const Options *options)
{
    g_auto(KernelSet) set = {0};
    if (!build_whole(options, options->request, &set))
        return EXIT_TROUBLE;
    ExitStatus status = export_one(options, options->request, &set);

    /* The flags may name further architectures. */
    g_autoptr(GPtrArray) others = architectures_others(set.build->recipe);
    for (unsigned i = 0; status == EXIT_OK && !options->request->arch && i < others->len; i++) {
        g_autoptr(Request) request = request_copy(options->request);
        request->arch = g_strdup(others->pdata[i]);
        g_auto(KernelSet) other = {0};
        status = build_whole(options, request, &other) ? export_one(options, request, &other)
                                                       : EXIT_TROUBLE;
    }
    return status;
}
