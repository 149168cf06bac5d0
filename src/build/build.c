#include "build/build.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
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
    g_autoptr(Plan) plan = plan_new(recipe, NULL, job->cancel, error);
    attempt->build->is_hopeless = !plan;
    if (!plan)
        return false;

    job_enter(job, STAGE_PREPROCESSING);
    g_autoptr(Survey) survey = survey_begin(job->tree, recipe->unit, attempt->build->inputs);
    g_auto(Preprocessed) run = {0};
    if (!preprocess(recipe, plan, job->tree, job->cancel, &run, error))
        return false;
    manifest->inputs = survey_finish(survey, plan, &run, &attempt->is_steady);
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

static bool build_steadily(const Job *job, Build *build, GError **error)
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

/* Until the preprocessor has run, the files of the build before are the best guess. */
static Inputs *first_inputs(const Job *job)
{
    Inputs *inputs = inputs_new();
    g_bytes_unref(inputs_add(inputs, job->tree, job->request->file, INPUT_PROJECT));
    for (unsigned i = 0; job->earlier && i < job->earlier->all->len; i++) {
        const Input *input = inputs_at(job->earlier, i);
        bool was_just_saved =
            input->kind < INPUT_SYSTEM && !input_is_current(input, job->tree, NULL);
        if (was_just_saved && !g_str_equal(input->path, job->request->file))
            g_bytes_unref(inputs_add(inputs, job->tree, input->path, input->kind));
    }
    return inputs;
}

static bool run(const Job *job, Build *build, GError **error)
{
    if (job->observer.inputs && !job->earlier)
        job->observer.inputs(build->inputs, job->observer.data);
    Tree *tree = job->tree;
    build->file = tree ? tree->locate(tree, job->request->file) : g_strdup(job->request->file);
    if (!build->file)
        return fail(error, "%s does not exist in %s", path_for_display(job->request->file),
                    tree->name);
    if (!check_readable(build->file, tree, error))
        return false;
    build->recipe = recipe_new(job->request, error);
    build->is_hopeless = !build->recipe;
    if (!build->recipe)
        return false;
    /* The flags are today's, whatever the file was called then. */
    g_autofree char *unit = tree ? tree->locate(tree, build->recipe->unit) : NULL;
    if (unit)
        set_string(&build->recipe->unit, unit);
    if (job->observer.recipe)
        job->observer.recipe(build->recipe, job->observer.data);
    return build_steadily(job, build, error);
}

Build *build_run(const Job *job)
{
    gint64 began_at = g_get_monotonic_time();
    g_autoptr(Build) build = g_new(Build, 1);
    *build =
        (Build){.references = 1, .inputs = first_inputs(job), .diagnostics = diagnostics_new()};
    g_autoptr(GError) error = NULL;
    if (!run(job, build, &error))
        diagnostics_add(build->diagnostics, SEVERITY_ERROR, NULL, 0, error->message);
    build->duration = g_get_monotonic_time() - began_at;
    return g_cancellable_is_cancelled(job->cancel) ? NULL : g_steal_pointer(&build);
}

Build *build_ref(Build *build)
{
    if (build)
        g_atomic_int_inc(&build->references);
    return build;
}

void build_unref(Build *build)
{
    if (!build || !g_atomic_int_dec_and_test(&build->references))
        return;
    recipe_unref(build->recipe);
    g_free(build->file);
    inputs_unref(build->inputs);
    listing_unref(build->listing);
    g_ptr_array_unref(build->diagnostics);
    g_free(build);
}

const Diagnostic *build_first_error(const Build *build)
{
    for (unsigned i = 0; i < build->diagnostics->len; i++)
        if (((Diagnostic *)build->diagnostics->pdata[i])->severity == SEVERITY_ERROR)
            return build->diagnostics->pdata[i];
    return NULL;
}

const Diagnostic *build_explain_no_sass(const Build *build)
{
    if (!build->listing)
        return build_first_error(build);
    return build->has_sass ? NULL : build->diagnostics->pdata[build->diagnostics->len - 1];
}

char *build_explain_no_kernel(const Build *build)
{
    const char *file = path_for_display(build->recipe->unit);
    if (listing_has_entry(build->listing))
        return NULL;
    if (build->listing->kernels->len)
        return g_strdup_printf("%s has no kernel; showing its device functions", file);
    return g_strdup_printf("%s has no kernel; a template needs an instantiation, such as "
                           "`auto *keep = &kernel<4>;`",
                           file);
}
