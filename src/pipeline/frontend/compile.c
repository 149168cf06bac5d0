#include "pipeline/frontend/compile.h"

#include "base/file.h"
#include "base/task.h"
#include "pipeline/cache/store.h"
#include "pipeline/preprocess/dependency_scan.h"
#include "pipeline/readable.h"
#include "pipeline/stage/source_reader.h"
#include "pipeline/stage/stages.h"

#include <string.h>

/* How often to start again because a file changed under the build. */
enum { ATTEMPT_LIMIT = 5 };

typedef struct Attempt {
    const Job *job;
    Build *build;
    Shortcuts *shortcuts;
    Manifest manifest;
    Compilation compilation; /* the attempt owns its plan, toolchain and text */
    bool is_steady;          /* no input has changed since the preprocessor read it */
    bool is_recalled, is_worth_keeping;
} Attempt;

static void attempt_free(Attempt *attempt)
{
    shortcuts_unref(attempt->shortcuts);
    manifest_clear(&attempt->manifest);
    products_clear(&attempt->compilation.products);
    plan_unref(attempt->compilation.plan);
    g_bytes_unref(attempt->compilation.text);
    g_free(attempt->compilation.toolchain);
    g_free(attempt);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)

static bool find_products(Attempt *attempt)
{
    return !attempt->build->recipe->no_cache &&
           store_find_products(attempt->manifest.products_key, &attempt->compilation.products);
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
    Compilation *compilation = &attempt->compilation;
    compilation->plan =
        shortcuts_plan(attempt->shortcuts, compilation->recipe, compilation->cancel, error);
    if (compilation->plan)
        compilation->toolchain = store_toolchain_key(compilation->recipe, compilation->plan);
    return compilation->plan != NULL;
}

static void *forecast(void *data)
{
    const Attempt *attempt = data;
    shortcuts_forecast(attempt->shortcuts, &attempt->compilation);
    return NULL;
}

static bool preprocess_beside_forecast(const Attempt *attempt, Preprocessed *run, GError **error)
{
    const Compilation *compilation = &attempt->compilation;
    g_autoptr(GCancellable) too_late = g_cancellable_new();
    Attempt guess = *attempt;
    guess.compilation.cancel = too_late;
    GThread *forecaster =
        attempt->job->shortcuts ? thread_start("forecast", forecast, &guess) : NULL;
    bool ok = preprocess(compilation->recipe, compilation->plan, attempt->job->tree,
                         compilation->cancel, run, error);
    g_cancellable_cancel(too_late);
    if (forecaster)
        g_thread_join(forecaster);
    return ok;
}

static bool make(Attempt *attempt, GError **error)
{
    Job job = *attempt->job;
    Build *build = attempt->build;
    Manifest *manifest = &attempt->manifest;
    Compilation *compilation = &attempt->compilation;
    g_autoptr(Listing) moved =
        job.observer.preview ? shortcuts_preview_comments(attempt->shortcuts, build->recipe) : NULL;
    if (moved) {
        job.observer.preview(moved, job.observer.data);
        job.observer.preview = NULL;
    }
    shortcuts_warm_disassembler(attempt->shortcuts, build->recipe, 0);
    build->is_hopeless = !make_plan(attempt, error);
    if (build->is_hopeless)
        return false;

    job_enter(&job, STAGE_PREPROCESSING);
    g_autoptr(DependencyScan) scan =
        dependency_scan_begin(job.tree, build->recipe->unit, build->inputs);
    g_auto(Preprocessed) run = {0};
    if (!preprocess_beside_forecast(attempt, &run, error))
        return false;
    manifest->inputs =
        dependency_scan_finish(scan, build->recipe, compilation->plan, &run, &attempt->is_steady);
    manifest->log = g_strconcat(compilation->plan->warnings, run.log, NULL);
    manifest->products_key =
        run.succeeded ? store_products_key(compilation->toolchain, run.text) : g_strdup("");
    set_inputs(attempt, manifest->inputs);
    if (!check_sizes(manifest->inputs, job.tree, error))
        return false;
    if (strstr(run.log, "null character") && !check_encodings(manifest->inputs, job.tree, error))
        return false;
    if (!run.succeeded || !attempt->is_steady)
        return true;

    compilation->text = g_steal_pointer(&run.text);
    build->is_cached = find_products(attempt);
    bool ok = build->is_cached || stages_run(&job, build, compilation, attempt->shortcuts, error);
    build->shortcuts_taken = compilation->shortcuts_taken;
    return ok;
}

static void read_diagnostics(Attempt *attempt, const char *log, SourceReader *reader)
{
    const Build *build = attempt->build;
    diagnostics_read(build->diagnostics, log, attempt->compilation.products.ptx,
                     build->recipe->directory);
    g_autoptr(Sources) loaded = sources_new(NULL);
    FOR_EACH(Diagnostic, diagnostic, build->diagnostics) {
        if (!diagnostic->path)
            continue;
        SourceFile *file = sources_file(loaded, sources_add_file(loaded, diagnostic->path));
        if (!file->text)
            source_reader_load(file, reader);
        diagnostic->text = text_ref(file->text);
    }
}

static bool read_products(Attempt *attempt, GError **error)
{
    Build *build = attempt->build;
    g_autofree char *log =
        g_strconcat(attempt->manifest.log, bytes_text(attempt->compilation.products.log), NULL);
    SourceReader reader = {.inputs = build->inputs, .tree = attempt->job->tree};
    read_diagnostics(attempt, log, &reader);
    build_explain_missing_sass(build, attempt->compilation.products.no_sass_reason);
    attempt->is_steady = !reader.is_outdated;
    if (!attempt->compilation.products.cubin &&
        diagnostics_count(build->diagnostics, SEVERITY_ERROR))
        return true;
    if (!attempt->compilation.products.cubin)
        return fail_with(error, blames_room(log) ? ERROR_NO_ROOM : ERROR_OTHER,
                         "the compiler failed: %.2000s", *g_strstrip(log) ? log : "no message");

    build->listing = source_reader_listing(&reader, build, &attempt->compilation.products, error);
    attempt->is_steady = !reader.is_outdated;
    build->has_sass = attempt->compilation.products.sass != NULL;
    return build->listing != NULL;
}

/* A failure is kept only if the source is to blame: a full disk may be gone the next time. */
static bool is_worth_keeping(const Build *build)
{
    if (build->listing)
        return build->has_sass;
    const Diagnostic *first = build_first_error(build);
    return first->text && first->code != DIAGNOSTIC_NO_ROOM && first->code != DIAGNOSTIC_NO_MEMORY;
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
        job->shortcuts ? shortcuts_ref(job->shortcuts) : shortcuts_new();
    for (int i = 0; i < ATTEMPT_LIMIT; i++) {
        g_autoptr(Attempt) attempt = g_new(Attempt, 1);
        *attempt = (Attempt){.job = job,
                             .build = build,
                             .shortcuts = shortcuts_ref(shortcuts),
                             .compilation = {.recipe = build->recipe, .cancel = job->cancel},
                             .is_steady = true};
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
    if (!make_plan(attempt, NULL) || !preprocess(attempt->build->recipe, attempt->compilation.plan,
                                                 NULL, attempt->job->cancel, &run, NULL))
        return;
    g_autofree char *key = store_products_key(attempt->compilation.toolchain, run.text);
    if (g_str_equal(key, attempt->manifest.products_key))
        attempt->compilation.text = g_steal_pointer(&run.text);
}

void compile_settle(const Job *job, Attempt *unsettled)
{
    g_autoptr(Attempt) attempt = unsettled;
    if (!attempt)
        return;
    attempt->job = job;
    if (job->shortcuts && attempt->build->has_sass)
        shortcuts_remember(attempt->shortcuts, &attempt->compilation, attempt->build->listing);
    if (attempt->is_worth_keeping && !attempt->build->is_cached && *attempt->manifest.products_key)
        store_put_products(attempt->manifest.products_key, &attempt->compilation.products);
    if (attempt->is_worth_keeping)
        store_put_manifest(attempt->build->recipe, &attempt->manifest);
    if (!job->shortcuts)
        return;
    if (attempt->is_recalled)
        preprocess_after_all(attempt);
    if (attempt->compilation.text)
        shortcuts_prepare(attempt->shortcuts, &attempt->compilation);
}
