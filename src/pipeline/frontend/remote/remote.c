#include "pipeline/frontend/remote/remote.h"

#include "base/file.h"
#include "pipeline/frontend/remote/reply.h"

/* Only what was sent has text: a header of this machine may not be the server's. */
static Text *text_of(const Bundle *bundle, const char *path)
{
    GBytes *content = path ? g_hash_table_lookup(bundle->content, path) : NULL;
    return text_new(content);
}

static void load_source(SourceFile *file, void *bundle)
{
    file->text = text_of(bundle, file->path);
    file->in_project = file->text != NULL;
}

static bool make_listing(Build *build, Bundle *bundle, const Products *products, bool is_whole,
                         GError **error)
{
    g_autofree char *arch = target_name(&build->recipe->target);
    g_autoptr(Listing) listing = listing_new(arch, bundle->base);
    if (!listing_add_module(listing, products, error))
        return false;
    listing->is_cut_short = !is_whole;
    listing->lacks_cubin = !products->cubin;
    /* A whole kernel ends in a branch to itself. */
    for (unsigned i = 0; !is_whole && i < listing->kernels->len; i++) {
        Kernel *kernel = listing->kernels->pdata[i];
        kernel->is_cut_short = kernel_listed_count(kernel) == kernel->length;
    }
    listing_finish(listing, build->file, load_source, bundle);
    build->listing = g_steal_pointer(&listing);
    build->has_sass = products->sass != NULL;
    if (!products->sass)
        build_explain_missing_sass(build, "the server sent none");
    if (!is_whole)
        build_say(build, SEVERITY_WARNING,
                  "the server cut the SASS short, so a kernel may have part of its code or none");
    return true;
}

bool remote_build(const Job *job, Build *build, GError **error)
{
    Recipe *recipe = build->recipe;
    g_autoptr(Bundle) bundle = bundle_new(recipe, job->tree, false, error);
    if (!bundle)
        return false;
    g_ptr_array_insert(recipe->notes, 0, bundle_describe(bundle, recipe));
    if (job->observer.recipe)
        job->observer.recipe(recipe, job->observer.data);
    build_set_inputs(build, job, bundle->inputs);

    job_enter(job, STAGE_COMPILING);
    g_autoptr(json_t) reply = bundle_send(bundle, recipe, NULL, job->cancel, error);
    if (!reply)
        return false;
    if (json_is_true(json_object_get(reply, "timedOut")))
        return fail(error, "%s stopped the compiler at its time limit", recipe->server->host);
    g_auto(Products) products = {0};
    bool is_whole = reply_read(bundle, reply, &products);
    diagnostics_read(build->diagnostics, bytes_text(products.log), products.ptx, bundle->base);
    FOR_EACH(Diagnostic, diagnostic, build->diagnostics)
        diagnostic->text = text_of(bundle, diagnostic->path);
    if (products.ptx && json_integer_value(json_object_get(reply, "code")) == 0)
        return make_listing(build, bundle, &products, is_whole, error);
    if (build_first_error(build))
        return true;
    return fail(error, "%s sent no device code: %.2000s", recipe->server->host,
                bytes_text(products.log));
}
