#include "pipeline/frontend/compile.h"

#include "base/file.h"
#include "base/priority.h"
#include "pipeline/cache/store.h"
#include "pipeline/preprocess/dependency_scan.h"
#include "pipeline/readable.h"
#include "pipeline/stages.h"

#include <string.h>

/* How often to start again because a file changed under the build. */
enum { ATTEMPT_LIMIT = 5 };

typedef struct Attempt {
    const Job *job;
    Build *build;
    Shortcuts *shortcuts;
    Manifest manifest;
    Products products;
    bool is_steady; /* no input has changed since the preprocessor read it */
    bool is_recalled, is_worth_keeping;

    /* Once it has been preprocessed. */
    Plan *plan;
    GBytes *text;
    char *toolchain;
} Attempt;

static void attempt_free(Attempt *attempt)
{
    shortcuts_unref(attempt->shortcuts);
    manifest_clear(&attempt->manifest);
    products_clear(&attempt->products);
    plan_unref(attempt->plan);
    g_bytes_unref(attempt->text);
    g_free(attempt->toolchain);
    g_free(attempt);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)

static Work work_of(Attempt *attempt)
{
    return (Work){attempt->job,  attempt->build,     attempt->build->recipe, attempt->plan,
                  attempt->text, &attempt->products, attempt->toolchain};
}

static bool find_products(Attempt *attempt)
{
    return !attempt->build->recipe->no_cache &&
           store_find_products(attempt->manifest.products_key, &attempt->products);
}

static void set_inputs(Attempt *attempt, Inputs *inputs)
{
    const Observer *observer = &attempt->job->observer;
    inputs_unref(attempt->build->inputs);
    attempt->build->inputs = inputs_ref(inputs);
    if (observer->inputs)
        observer->inputs(inputs, observer->data);
}

static bool recall(Attempt *attempt)
{
    const Recipe *recipe = attempt->build->recipe;
    Manifest *manifest = &attempt->manifest;
    if (recipe->no_cache || !store_find_manifest(recipe, attempt->job->tree, manifest))
        return false;
    if (*manifest->products_key && !find_products(attempt)) {
        manifest_clear(manifest);
        return false;
    }
    set_inputs(attempt, manifest->inputs);
    return true;
}

static bool make_plan(Attempt *attempt, GError **error)
{
    const Recipe *recipe = attempt->build->recipe;
    attempt->plan = shortcuts_plan(attempt->shortcuts, recipe, attempt->job->cancel, error);
    attempt->toolchain = attempt->plan ? store_toolchain_key(recipe, attempt->plan) : NULL;
    return attempt->plan != NULL;
}

static bool make(Attempt *attempt, GError **error)
{
    const Job *job = attempt->job;
    Build *build = attempt->build;
    Manifest *manifest = &attempt->manifest;
    g_autoptr(Listing) glance = job->observer.preview
                                    ? shortcuts_preview_comments(attempt->shortcuts, build->recipe)
                                    : NULL;
    if (glance)
        job->observer.preview(glance, job->observer.data);
    shortcuts_begin(attempt->shortcuts, build->recipe);
    build->is_hopeless = !make_plan(attempt, error);
    if (build->is_hopeless)
        return false;

    job_enter(job, STAGE_PREPROCESSING);
    g_autoptr(DependencyScan) scan =
        dependency_scan_begin(job->tree, build->recipe->unit, build->inputs);
    g_auto(Preprocessed) run = {0};
    if (!preprocess(build->recipe, attempt->plan, job->tree, job->cancel, &run, error))
        return false;
    manifest->inputs =
        dependency_scan_finish(scan, build->recipe, attempt->plan, &run, &attempt->is_steady);
    manifest->log = g_strconcat(attempt->plan->warnings, run.log, NULL);
    manifest->products_key =
        run.succeeded ? store_products_key(attempt->toolchain, run.text) : g_strdup("");
    set_inputs(attempt, manifest->inputs);
    if (!check_sizes(manifest->inputs, job->tree, error))
        return false;
    if (strstr(run.log, "null character") && !check_encodings(manifest->inputs, job->tree, error))
        return false;
    if (!run.succeeded || !attempt->is_steady)
        return true;

    attempt->text = g_steal_pointer(&run.text);
    Work work = work_of(attempt);
    work.has_previewed = glance != NULL;
    bool ok =
        (build->is_cached = find_products(attempt)) || stages_run(&work, attempt->shortcuts, error);
    build->shortcuts_taken = work.shortcuts_taken;
    return ok;
}

typedef struct {
    const Inputs *inputs;
    Tree *tree;
    bool *is_steady;
} Loader;

static void load_source(SourceFile *file, void *data)
{
    const Loader *loader = data;
    *loader->is_steady &= inputs_load_source(loader->inputs, loader->tree, file);
}

static Listing *make_listing(const Build *build, const Products *products, Loader *loader,
                             GError **error)
{
    g_autofree char *arch = target_name(&build->recipe->target);
    g_autoptr(Listing) listing = listing_new(arch, build->recipe->directory);
    if (!listing_add_module(listing, products, error))
        return NULL;
    sources_add_file(listing->sources, build->recipe->unit);
    listing_finish(listing, build->file, load_source, loader);
    return g_steal_pointer(&listing);
}

Listing *compile_preview(const Work *work)
{
    bool is_steady = true;
    /* Without the cubin, which may have only one kernel, the PTX tells what kernels there are. */
    Products products = *work->products;
    products.cubin = NULL;
    g_autoptr(Listing) listing = make_listing(
        work->build, &products, &(Loader){work->build->inputs, work->job->tree, &is_steady}, NULL);
    return is_steady ? g_steal_pointer(&listing) : NULL;
}

static void read_diagnostics(Attempt *attempt, const char *log, Loader *loader)
{
    const Build *build = attempt->build;
    diagnostics_read(build->diagnostics, log, attempt->products.ptx, build->recipe->directory);
    g_autoptr(Sources) loaded = sources_new(NULL);
    for (unsigned i = 0; i < build->diagnostics->len; i++) {
        Diagnostic *diagnostic = build->diagnostics->pdata[i];
        if (!diagnostic->path)
            continue;
        SourceFile *file = sources_file(loaded, sources_add_file(loaded, diagnostic->path));
        if (!file->text)
            load_source(file, loader);
        diagnostic->text = text_ref(file->text);
    }
}

static bool read_products(Attempt *attempt, GError **error)
{
    Build *build = attempt->build;
    g_autofree char *log =
        g_strconcat(attempt->manifest.log, bytes_text(attempt->products.log), NULL);
    Loader loader = {build->inputs, attempt->job->tree, &attempt->is_steady};
    read_diagnostics(attempt, log, &loader);
    if (!attempt->products.cubin)
        return diagnostics_count(build->diagnostics, SEVERITY_ERROR) ||
               fail(error, "the compiler failed: %.2000s", *g_strstrip(log) ? log : "no message");

    build->listing = make_listing(build, &attempt->products, &loader, error);
    build->has_sass = attempt->products.sass != NULL;
    return build->listing != NULL;
}

/* A failure is kept only if the source is to blame: a full disk may be gone the next time. */
static bool is_worth_keeping(const Build *build)
{
    if (build->listing)
        return build->has_sass;
    const Diagnostic *first = build_first_error(build);
    return first->text && !blames_room(first->message) && !strstr(first->message, "memory");
}

static bool attempt_build(Attempt *attempt, GError **error)
{
    attempt->is_recalled = attempt->build->is_cached = recall(attempt);
    if (!attempt->is_recalled && !make(attempt, error))
        return false;
    if (!attempt->is_steady)
        return true;
    if (!read_products(attempt, error))
        return false;
    attempt->is_worth_keeping = !attempt->is_recalled && !attempt->build->recipe->no_cache &&
                                is_worth_keeping(attempt->build);
    return true;
}

bool compile_build(const Job *job, Build *build, GError **error)
{
    g_autoptr(Shortcuts) shortcuts =
        job->shortcuts ? shortcuts_ref(job->shortcuts) : shortcuts_new(false);
    for (int i = 0; i < ATTEMPT_LIMIT; i++) {
        g_autoptr(Attempt) attempt = g_new(Attempt, 1);
        *attempt = (Attempt){job, build, shortcuts_ref(shortcuts), .is_steady = true};
        if (!attempt_build(attempt, error))
            return false;
        if (attempt->is_steady) {
            build->unsettled = g_steal_pointer(&attempt);
            return true;
        }
        g_clear_pointer(&build->listing, listing_unref);
        g_ptr_array_set_size(build->diagnostics, 0);
    }
    return fail(error, "the source keeps changing while it is being compiled");
}

/* A recalled build has no preprocessed text, which the shortcuts need. */
static void preprocess_after_all(Attempt *attempt)
{
    g_auto(Preprocessed) run = {0};
    if (!make_plan(attempt, NULL) ||
        !preprocess(attempt->build->recipe, attempt->plan, NULL, attempt->job->cancel, &run, NULL))
        return;
    g_autofree char *key = store_products_key(attempt->toolchain, run.text);
    if (g_str_equal(key, attempt->manifest.products_key))
        attempt->text = g_steal_pointer(&run.text);
}

void compile_settle(const Job *job, Attempt *unsettled)
{
    g_autoptr(Attempt) attempt = unsettled;
    if (!attempt)
        return;
    attempt->job = job;
    Work work = work_of(attempt);
    shortcuts_remember(attempt->shortcuts, &work);
    if (attempt->is_worth_keeping && !attempt->build->is_cached && *attempt->manifest.products_key)
        store_put_products(attempt->manifest.products_key, &attempt->products);
    if (attempt->is_worth_keeping)
        store_put_manifest(attempt->build->recipe, &attempt->manifest);
    if (!job->shortcuts)
        return;
    if (attempt->is_recalled) {
        priority_lower();
        preprocess_after_all(attempt);
    }
    work = work_of(attempt);
    if (attempt->text)
        shortcuts_prepare(attempt->shortcuts, &work);
}
