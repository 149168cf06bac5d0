#include "build/artifact.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "build/disassemble.h"
#include "build/extract.h"
#include "build/ownbuild.h"
#include "listing/pattern.h"
#include "toolchain/choice.h"
#include "toolchain/places.h"

#include <glib/gstdio.h>
#include <string.h>

/* Above this much code, only the kernels asked for are disassembled. */
enum { LARGE_CODE_BYTES = 2 * MIB };

static bool assemble(const Recipe *recipe, Products *products, GCancellable *cancel, GError **error)
{
    g_autofree char *beside =
        g_path_get_dirname(recipe->toolkit->compiler ? recipe->toolkit->compiler : "/");
    g_autofree char *own = find_program_in(beside, "ptxas");
    g_autoptr(GPtrArray) others = find_cuda_programs("ptxas");
    if (!own && !others->len)
        return fail(error, "ptxas was not found; it comes with nvcc, so see cupane doctor");
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *input = scratch ? g_build_filename(scratch, "unit.ptx", NULL) : NULL;
    g_autofree char *result = scratch ? g_build_filename(scratch, "unit.cubin", NULL) : NULL;
    g_autofree char *arch = target_name(&recipe->target);
    Command command = {
        WORDS(own ? own : others->pdata[0], "-v", "-lineinfo", "-arch", arch, input, "-o", result),
        scratch};
    g_auto(Output) output = {0};
    if (!scratch || !file_write(input, products->ptx, error) ||
        !process_run(&command, cancel, &output, error))
        return false;
    products->log = g_steal_pointer(&output.err);
    products->cubin = output.succeeded ? file_read(result, PRODUCT_SIZE_LIMIT, NULL) : NULL;
    return true;
}

static bool is_large(const Listing *listing)
{
    size_t size = 0;
    for (unsigned i = 0; i < listing->kernels->len; i++)
        size += listing_kernel(listing, i)->code ? listing_kernel(listing, i)->code->size : 0;
    return size > LARGE_CODE_BYTES;
}

static bool disassemble_modules(const Job *job, Build *build, GPtrArray *modules, GError **error)
{
    const Request *request = job->request;
    g_autoptr(Listing) all = extract_kernels(modules, error);
    if (!all)
        return false;
    build->is_partial = is_large(all) && (request->kernel || request->is_lazy);
    g_autoptr(GPtrArray) wanted =
        build->is_partial && request->kernel ? pattern_select(request->kernel, all, NULL) : NULL;
    job_enter(job, STAGE_DISASSEMBLING);
    build->has_sass = true;
    for (unsigned i = 0; i < modules->len; i++) {
        Products *products = modules->pdata[i];
        g_autofree char *functions =
            wanted ? disassembler_functions(wanted, all->modules->pdata[i]) : NULL;
        const Module *module = all->modules->pdata[i];
        if ((build->is_partial && !(functions && *functions)) || !cubin_has_code(module->cubin))
            continue;
        if (!disassemble(build->recipe->toolkit->disassemblers, products, functions, job->cancel,
                         error))
            return false;
        build->has_sass &= products->sass != NULL;
    }
    return true;
}

typedef struct {
    Build *build;
    gint64 built_at;
} Loader;

static gint64 modified_at(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0
               ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
               : 0;
}

static void load_source(SourceFile *file, void *data)
{
    const Loader *loader = data;
    if (g_str_equal(file->path, loader->build->recipe->artifact))
        return;
    g_autoptr(GBytes) content = file_read(file->path, SOURCE_SIZE_LIMIT, NULL);
    file->text = content ? text_new(content) : NULL;
    file->in_project = !g_regex_match_simple("^/usr/(include|lib)/|/targets/[^/]+/include/|/cuda[^/"
                                             "]*/include/|/site-packages/(triton|torch/include)/",
                                             file->path, G_REGEX_RAW, 0);
    /* Nothing in the code records what its source was. */
    if (file->in_project && modified_at(file->path) > loader->built_at) {
        g_autofree char *message = g_strdup_printf(
            "%s is newer than the code, so its lines may have moved", path_for_display(file->path));
        diagnostics_add(loader->build->diagnostics, SEVERITY_WARNING, NULL, 0, message);
    }
}

static bool make_listing(Build *build, const GPtrArray *modules, GError **error)
{
    const Recipe *recipe = build->recipe;
    g_autofree char *arch = target_name(&recipe->target);
    g_autoptr(Listing) listing = listing_new(arch, recipe->directory);
    bool lacks_ptx = false;
    for (unsigned i = 0; i < modules->len; i++) {
        if (!listing_add_module(listing, modules->pdata[i], error))
            return false;
        lacks_ptx |= !((Module *)listing->modules->pdata[i])->ptx->has_places &&
                     strstr(bytes_text(((Products *)modules->pdata[i])->sass), " inlined at ");
    }
    if (lacks_ptx)
        words_add(recipe->notes, "this code comes without its PTX, so of inlined code only the "
                                 "innermost line is certain");
    listing_finish(listing, build->file, load_source,
                   &(Loader){build, modified_at(recipe->artifact)});
    for (unsigned i = 0; i < modules->len; i++)
        diagnostics_read(build->diagnostics, bytes_text(((Products *)modules->pdata[i])->log), NULL,
                         recipe->directory);
    build->listing = g_steal_pointer(&listing);
    return true;
}

static bool check_target(const Recipe *recipe, GError **error)
{
    const GArray *targets = recipe->flags.targets;
    if (target_find(targets, &recipe->target) || g_str_has_suffix(recipe->artifact, ".ptx"))
        return true;
    g_autoptr(GString) list = g_string_new("");
    for (unsigned i = 0; i < targets->len; i++)
        g_string_append_printf(list, " sm_%s", g_array_index(targets, Target, i).sass);
    return fail(error, "%s has no code for sm_%s, only for%s", path_for_display(recipe->artifact),
                recipe->target.sass, list->str);
}

static bool load(const Job *job, Build *build, const char *path, GError **error)
{
    Recipe *recipe = build->recipe;
    job_enter(job, STAGE_EXTRACTING);
    if (!extract_targets(recipe->toolkit, path, recipe->flags.targets, job->cancel, error) ||
        !choose_target(recipe, job->request->arch, job->request->settings_arch, error) ||
        !check_target(recipe, error))
        return false;
    g_autoptr(GPtrArray) modules =
        extract_modules(recipe->toolkit, path, &recipe->target, job->cancel, error);
    for (unsigned i = 0; modules && i < modules->len; i++) {
        Products *products = modules->pdata[i];
        if (!products->cubin && !assemble(recipe, products, job->cancel, error))
            return false;
        if (!products->cubin)
            return fail(error, "%s does not assemble: %.1000s", path_for_display(recipe->artifact),
                        bytes_text(products->log));
    }
    return modules && disassemble_modules(job, build, modules, error) &&
           make_listing(build, modules, error);
}

bool artifact_build(const Job *job, Build *build, GError **error)
{
    const Recipe *recipe = build->recipe;
    if (recipe->build && job->tree)
        return fail(error, "your own build command works on the working tree alone; compare with a "
                           "pinned or earlier build, or with a copy of the artifact");
    if (recipe->build) {
        bool ok = own_build_run(job, build, error) &&
                  (build_first_error(build) || load(job, build, recipe->artifact, error));
        own_build_watch(job, build);
        return ok;
    }
    if (!job->tree)
        return load(job, build, recipe->artifact, error);

    /* One that is committed. */
    g_autoptr(GBytes) content = tree_read(job->tree, build->file, error);
    g_autoptr(Scratch) scratch = content ? scratch_new(error) : NULL;
    g_autofree char *copy =
        scratch ? g_build_filename(scratch, path_name(build->file), NULL) : NULL;
    return copy && file_write(copy, content, error) && load(job, build, copy, error);
}
