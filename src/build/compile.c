#include "build/compile.h"

#include "base/file.h"
#include "build/readable.h"
#include "build/stages.h"
#include "build/store.h"
#include "build/survey.h"

#include <string.h>

/* How often to start again because a file changed under the build. */
enum { ATTEMPT_LIMIT = 5 };

typedef struct {
    const Job *job;
    Build *build;
    Manifest manifest;
    Products products;
    bool is_steady; /* no input has changed since the preprocessor read it */
} Attempt;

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
    if (*manifest->products_key &&
        !store_find_products(manifest->products_key, &attempt->products)) {
        manifest_clear(manifest);
        return false;
    }
    set_inputs(attempt, manifest->inputs);
    return true;
}

static bool make(Attempt *attempt, GError **error)
{
    const Job *job = attempt->job;
    const Recipe *recipe = attempt->build->recipe;
    Manifest *manifest = &attempt->manifest;
    g_autoptr(Plan) plan = plan_new(recipe, false, job->cancel, error);
    attempt->build->is_hopeless = !plan;
    if (!plan)
        return false;

    job_enter(job, STAGE_PREPROCESSING);
    g_autoptr(Survey) survey = survey_begin(job->tree, recipe->unit, attempt->build->inputs);
    g_auto(Preprocessed) run = {0};
    if (!preprocess(recipe, plan, job->tree, job->cancel, &run, error))
        return false;
    manifest->inputs = survey_finish(survey, recipe, plan, &run, &attempt->is_steady);
    manifest->log = g_strconcat(plan->warnings, run.log, NULL);
    manifest->products_key =
        run.succeeded ? store_products_key(recipe, plan, run.text) : g_strdup("");
    set_inputs(attempt, manifest->inputs);
    if (strstr(run.log, "null character") && !check_encodings(manifest->inputs, job->tree, error))
        return false;
    if (!run.succeeded || !attempt->is_steady)
        return true;
    attempt->build->is_cached =
        !recipe->no_cache && store_find_products(manifest->products_key, &attempt->products);
    return attempt->build->is_cached ||
           stages_run(job, recipe, plan, run.text, &attempt->products, error);
}

static void load_source(SourceFile *file, void *data)
{
    Attempt *attempt = data;
    attempt->is_steady &= inputs_load_source(attempt->build->inputs, attempt->job->tree, file);
}

static void read_diagnostics(Attempt *attempt, const char *log)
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
            load_source(file, attempt);
        diagnostic->text = text_ref(file->text);
    }
}

static bool read_products(Attempt *attempt, GError **error)
{
    Build *build = attempt->build;
    g_autofree char *log =
        g_strconcat(attempt->manifest.log, bytes_text(attempt->products.log), NULL);
    read_diagnostics(attempt, log);
    if (!attempt->products.cubin)
        return diagnostics_count(build->diagnostics, SEVERITY_ERROR) ||
               fail(error, "the compiler failed: %.2000s", *g_strstrip(log) ? log : "no message");

    g_autofree char *arch = target_name(&build->recipe->target);
    g_autoptr(Listing) listing = listing_new(arch, build->recipe->directory);
    if (!listing_add_module(listing, &attempt->products, error))
        return false;
    sources_add_file(listing->sources, build->recipe->unit);
    listing_finish(listing, build->file, load_source, attempt);
    build->listing = g_steal_pointer(&listing);
    build->has_sass = attempt->products.sass != NULL;
    return true;
}

/* A failure is kept only if the source is to blame: a full disk may be gone the next time. */
static bool is_worth_keeping(const Build *build)
{
    if (build->listing)
        return build->has_sass;
    const Diagnostic *first = build_first_error(build);
    return first->text && !strstr(first->message, "No space") &&
           !strstr(first->message, "memory") && !strstr(first->message, "error while writing");
}

static bool attempt_build(Attempt *attempt, GError **error)
{
    Build *build = attempt->build;
    bool is_recalled = build->is_cached = recall(attempt);
    if (!is_recalled && !make(attempt, error))
        return false;
    if (!attempt->is_steady)
        return true;
    if (!read_products(attempt, error))
        return false;
    if (is_recalled || build->recipe->no_cache || !is_worth_keeping(build))
        return true;
    if (!build->is_cached && *attempt->manifest.products_key)
        store_put_products(attempt->manifest.products_key, &attempt->products);
    store_put_manifest(build->recipe, &attempt->manifest);
    return true;
}

bool compile_build(const Job *job, Build *build, GError **error)
{
    for (int i = 0; i < ATTEMPT_LIMIT; i++) {
        Attempt attempt = {job, build, .is_steady = true};
        bool ok = attempt_build(&attempt, error);
        manifest_clear(&attempt.manifest);
        products_clear(&attempt.products);
        if (!ok || attempt.is_steady)
            return ok;
        g_clear_pointer(&build->listing, listing_unref);
        g_ptr_array_set_size(build->diagnostics, 0);
    }
    return fail(error, "the source keeps changing while it is being compiled");
}
