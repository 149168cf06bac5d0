#include "pipeline/frontend/artifact.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "listing/names/pattern.h"
#include "pipeline/disassemble.h"
#include "pipeline/frontend/assemble.h"
#include "pipeline/frontend/builtsource.h"
#include "pipeline/frontend/extract.h"
#include "pipeline/frontend/folder.h"
#include "pipeline/frontend/ownbuild.h"
#include "pipeline/frontend/triton/ir.h"
#include "pipeline/shortcut/shortcuts.h"
#include "toolchain/choice.h"

#include <string.h>

/* Above this much code, only the kernels asked for are disassembled. */
enum { LARGE_CODE_BYTES = 2 * MIB, FEW_FILES = 8 };

static bool disassemble_modules(const Job *job, Build *build, GPtrArray *modules, GError **error)
{
    const Request *request = job->request;
    g_autoptr(Listing) all = extract_kernels(modules, build->recipe->artifact, error);
    if (!all)
        return false;
    size_t size = 0;
    FOR_EACH(const Kernel, kernel, all->kernels)
        size += kernel->code ? kernel->code->size : 0;
    /* Each cubin without line information takes a run of nvdisasm. */
    g_autoptr(GPtrArray) with_lines = g_ptr_array_new();
    FOR_EACH(Products, products, modules)
        if (all->is_of_folder && products->cubin && ptx_has_places(products->ptx))
            g_ptr_array_add(with_lines, products);
    bool is_large = size > LARGE_CODE_BYTES ||
                    (all->is_of_folder && modules->len > with_lines->len + FEW_FILES);
    build->is_partial = is_large && (request->kernel || request->is_lazy);
    g_autoptr(GPtrArray) wanted =
        build->is_partial && request->kernel ? pattern_select(request->kernel, all, NULL) : NULL;
    job_enter(job, STAGE_DISASSEMBLING);
    g_autoptr(Shortcuts) shortcuts = shortcuts_new();
    if (!build->is_partial && with_lines->len &&
        !shortcuts_disassemble_all(shortcuts, build->recipe, with_lines, job->cancel, error))
        return false;
    build->has_sass = true;
    for (unsigned i = 0; i < modules->len; i++) {
        Products *products = modules->pdata[i];
        build->has_sass &= products->cubin != NULL;
        if (!products->cubin || products->sass)
            continue;
        const Module *module = all->modules->pdata[i];
        g_autofree char *functions = wanted ? disassembler_functions(wanted, module) : NULL;
        if ((build->is_partial && !(functions && *functions)) || !cubin_has_code(module->cubin))
            continue;
        if (!disassemble(build->recipe->toolkit->disassemblers, products, functions, job->cancel,
                         error))
            return false;
        build->has_sass &= products->sass != NULL;
    }
    return true;
}

static bool make_listing(const Job *job, Build *build, const GPtrArray *modules,
                         const RevisionCopy *copy, GError **error)
{
    const Recipe *recipe = build->recipe;
    g_autofree char *arch = target_name(&recipe->target);
    g_autoptr(Listing) listing = listing_new(arch, recipe->directory);
    bool lacks_ptx = false;
    for (unsigned i = 0; i < modules->len; i++) {
        if (!listing_add_module(listing, modules->pdata[i], error))
            return false;
        const Products *products = modules->pdata[i];
        if (products->path)
            listing_name_origin(listing, path_below(products->path, recipe->artifact));
        const char *artifact = copy ? copy->artifact : recipe->artifact;
        g_auto(TritonParts) parts =
            triton_parts_read(copy ? NULL : job->tree, products->path ? products->path : artifact);
        triton_parts_attach(&parts, listing);
        lacks_ptx |= !((Module *)listing->modules->pdata[i])->ptx->has_places &&
                     strstr(bytes_text(((Products *)modules->pdata[i])->sass), " inlined at ");
    }
    if (lacks_ptx)
        words_add(recipe->notes, "this code comes without its PTX, so of inlined code only the "
                                 "innermost line is certain");
    if (copy)
        built_source_load_copy(listing, build, job->tree, copy->folder);
    else
        built_source_load(listing, build);
    if (listing->is_of_folder && modules->len >= MOST_FOLDER_FILES)
        words_add(recipe->notes, "only the newest 1,000 files of this folder are shown");
    FOR_EACH(const Products, products, modules) {
        diagnostics_read(build->diagnostics, bytes_text(products->log), NULL, recipe->directory);
        build_explain_missing_sass(build, products->no_sass_reason);
    }
    build->listing = g_steal_pointer(&listing);
    return true;
}

static bool check_target(Recipe *recipe, GError **error)
{
    const GArray *targets = recipe->flags.targets;
    if (target_find(targets, &recipe->target) || recipe->can_choose_any_target)
        return true;
    /* cuobjdump -lelf calls sm_100f sm_100, and so may the user. */
    Target family = recipe->target;
    g_strlcat(family.sass, "f", sizeof family.sass);
    if (target_find(targets, &family)) {
        recipe->target = *target_find(targets, &family);
        return true;
    }
    g_autoptr(GString) list = g_string_new("");
    FOR_EACH_VALUE(const Target, target, targets)
        g_string_append_printf(list, " sm_%s", target->sass);
    return fail(error, "%s has no code for sm_%s, only for%s", path_for_display(recipe->artifact),
                recipe->target.sass, list->str);
}

/* Such an object carries NVVM IR, which cuobjdump lists but cannot extract. */
static bool holds_lto_input(const Toolkit *toolkit, const char *path, GCancellable *cancel)
{
    if (!toolkit->dumper || !word_in(path_extension(path), WORDS(".o", ".obj", ".a", ".fatbin")))
        return false;
    Command command = {.argv = WORDS(toolkit->dumper, path)};
    g_autoptr(GBytes) headers = process_capture(&command, cancel, NULL);
    return strstr(bytes_text(headers), "Fatbin nvvm code") != NULL;
}

bool artifact_choose_target(Recipe *recipe, const Request *request, const char *path,
                            GCancellable *cancel, GError **error)
{
    /* Flags may name what PTX is to be assembled for. */
    bool has_targets = recipe->flags.targets->len && recipe->can_choose_any_target;
    if (!has_targets &&
        !extract_targets(recipe->toolkit, path, recipe->flags.targets, cancel, error))
        return false;
    if (cancel)
        g_cancellable_push_current(cancel);
    bool ok = choose_target(recipe, request->arch, request->settings_arch, error);
    if (cancel)
        g_cancellable_pop_current(cancel);
    return ok && check_target(recipe, error);
}

/* `copy` is NULL unless the code was built in one. */
static bool load(const Job *job, Build *build, const char *path, const RevisionCopy *copy,
                 GError **error)
{
    Recipe *recipe = build->recipe;
    job_enter(job, STAGE_EXTRACTING);
    if (!artifact_choose_target(recipe, job->request, path, job->cancel, error))
        return false;
    g_autoptr(GPtrArray) modules =
        extract_modules(recipe->toolkit, path, &recipe->target, job->cancel, error);
    if (!modules)
        return false;
    FOR_EACH(Products, products, modules)
        if (!products->cubin && !assemble_ptx(recipe, products, job->cancel, error))
            return false;
    if (!disassemble_modules(job, build, modules, error) ||
        !make_listing(job, build, modules, copy, error))
        return false;
    if (!job->request->is_unlinked)
        build->listing->is_before_lto = holds_lto_input(recipe->toolkit, path, job->cancel);
    return true;
}

static bool load_committed(const Job *job, Build *build, GError **error)
{
    g_autoptr(GBytes) content = tree_read(job->tree, build->file, error);
    g_autoptr(Scratch) scratch = content ? scratch_new(error) : NULL;
    g_autofree char *copy =
        scratch ? file_write_in(scratch, path_name(build->file), content, error) : NULL;
    return copy && load(job, build, copy, NULL, error);
}

bool artifact_build(const Job *job, Build *build, GError **error)
{
    if (!job->tree && g_file_test(build->file, G_FILE_TEST_IS_DIR)) {
        g_autoptr(Inputs) inputs = inputs_new();
        folder_watch(build->file, inputs, job->cancel);
        build_set_inputs(build, job, inputs);
    }
    build->is_hopeless = job->tree ? !load_committed(job, build, error)
                                   : !load(job, build, build->recipe->artifact, NULL, error);
    if (!build->is_hopeless && job->observer.recipe)
        job->observer.recipe(build->recipe, job->observer.data);
    return !build->is_hopeless;
}

/* A project's build command is the same whichever of its files is opened. */
static void warn_of_foreign_code(Build *build)
{
    const Listing *listing = build->listing;
    if (!listing || build->is_partial || listing->sources->files->len < 2)
        return;
    FOR_EACH(const Kernel, kernel, listing->kernels)
        if (kernel_first_line_in(kernel, listing->main_file))
            return;
    build_say(build, SEVERITY_WARNING,
              "no code in %s comes from a line of %s; this is what `%s` makes",
              path_for_display(build->recipe->artifact), path_for_display(build->file),
              build->recipe->build);
}

bool artifact_build_by_command(const Job *job, Build *build, GError **error)
{
    if (job->tree) {
        g_auto(RevisionCopy) copy = {0};
        if (!own_build_run_in_copy(job, build, &copy, error))
            return false;
        return build_first_error(build) || load(job, build, copy.artifact, &copy, error);
    }
    bool ok = own_build_run(job, build, error);
    if (ok && !build_first_error(build))
        ok = load(job, build, build->recipe->artifact, NULL, error);
    own_build_watch(job, build);
    warn_of_foreign_code(build);
    if (ok && job->observer.recipe)
        job->observer.recipe(build->recipe, job->observer.data);
    return ok;
}
