#include "pipeline/frontend/compile.h"

#include "base/file.h"
#include "base/task.h"
#include "base/words.h"
#include "listing/names/pattern.h"
#include "pipeline/alone/alone.h"
#include "pipeline/alone/source_words.h"
#include "pipeline/cache/codekey.h"
#include "pipeline/cache/store.h"
#include "pipeline/preprocess/dependency_scan.h"
#include "pipeline/readable.h"
#include "pipeline/shortcut/reuse.h"
#include "pipeline/stage/lookahead.h"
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

static bool find_text(Attempt *attempt)
{
    const GPtrArray *builds = attempt->job->preprocessed;
    for (unsigned i = 0; builds && i < builds->len && !attempt->compilation.text; i++) {
        const Build *other = builds->pdata[i];
        if (other->text && g_str_equal(other->products_key, attempt->manifest.products_key))
            attempt->compilation.text = g_bytes_ref(other->text);
    }
    return attempt->compilation.text != NULL;
}

/* Finds the products, or at least the text that they are to be made from. */
static bool recall(Attempt *attempt)
{
    const Recipe *recipe = attempt->build->recipe;
    Manifest *manifest = &attempt->manifest;
    if (recipe->no_cache || !store_find_manifest(recipe, attempt->job->tree, manifest))
        return false;
    if (*manifest->products_key && !attempt->job->wants_only_keys && !find_products(attempt) &&
        !find_text(attempt)) {
        manifest_clear(manifest);
        return false;
    }
    build_set_inputs(attempt->build, attempt->job, manifest->inputs);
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

typedef struct {
    Compilation guess;
    Shortcuts *shortcuts;
    Preview *preview;
} Forecaster;

static void *forecast(void *data)
{
    Forecaster *forecaster = data;
    GBytes *text = shortcuts_forecast(forecaster->shortcuts, &forecaster->guess);
    if (!text)
        return NULL;
    preview_take_text(forecaster->preview, text, NULL);
    forecaster->guess.text = text;
    shortcuts_compile_ahead(forecaster->shortcuts, &forecaster->guess);
    return text;
}

static bool preprocess_beside_forecast(Attempt *attempt, Preview *preview, Preprocessed *run,
                                       GError **error)
{
    const Compilation *compilation = &attempt->compilation;
    g_autoptr(GCancellable) too_late = g_cancellable_new();
    Forecaster forecaster = {*compilation, attempt->shortcuts, preview};
    forecaster.guess.cancel = too_late;
    GThread *thread =
        attempt->job->shortcuts ? thread_start("forecast", forecast, &forecaster) : NULL;
    bool ok = preprocess(compilation->recipe, compilation->plan, attempt->job->tree,
                         compilation->cancel, run, error);
    g_cancellable_cancel(too_late);
    g_autoptr(GBytes) guess = thread ? g_thread_join(thread) : NULL;
    if (!guess || !ok || !run->succeeded)
        return ok;
    bool was_right = g_bytes_equal(guess, run->text);
    shortcuts_judge_forecast(attempt->shortcuts, was_right);
    attempt->compilation.shortcuts_taken |= was_right ? TOOK_FORECAST : 0;
    return ok;
}

static bool build_only_kernel(Attempt *attempt)
{
    Compilation *compilation = &attempt->compilation;
    if (!attempt->job->only_kernel || !alone_applies(compilation) ||
        shortcuts_are_off(attempt->shortcuts))
        return false;
    g_autoptr(Outline) outline = outline_new(compilation->text);
    Compilation alone = *compilation;
    g_autofree char *symbol =
        alone_build(&alone, attempt->shortcuts, outline, attempt->job->only_kernel);
    if (!symbol)
        products_clear(&alone.products);
    compilation->products = alone.products;
    return symbol != NULL;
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
    if (!job.wants_only_keys)
        shortcuts_warm_disassembler(attempt->shortcuts, build->recipe, 0);
    build->is_hopeless = !make_plan(attempt, error);
    if (build->is_hopeless)
        return false;

    g_autoptr(Preview) preview = preview_start(&job, build, compilation, attempt->shortcuts);
    job_enter(&job, STAGE_PREPROCESSING);
    g_autoptr(DependencyScan) scan =
        dependency_scan_begin(job.tree, build->recipe->unit, build->inputs);
    g_auto(Preprocessed) run = {0};
    if (!preprocess_beside_forecast(attempt, preview, &run, error))
        return false;
    manifest->inputs =
        dependency_scan_finish(scan, build->recipe, compilation->plan, &run, &attempt->is_steady);
    manifest->log = g_strconcat(compilation->plan->warnings, run.log, NULL);
    manifest->products_key =
        run.succeeded ? store_products_key(compilation->toolchain, run.text) : g_strdup("");
    build_set_inputs(attempt->build, attempt->job, manifest->inputs);
    if (!check_sizes(manifest->inputs, job.tree, error))
        return false;
    if (strstr(run.log, "null character") && !check_encodings(manifest->inputs, job.tree, error))
        return false;
    if (!run.succeeded || !attempt->is_steady)
        return true;

    compilation->text = g_steal_pointer(&run.text);
    if (job.wants_only_keys)
        return true;
    build->is_cached = find_products(attempt);
    build->is_provisional = !build->is_cached && build_only_kernel(attempt);
    if (build->is_cached || build->is_provisional)
        return true;
    preview_take_text(preview, compilation->text, manifest->inputs);
    bool ok = stages_run(&job, compilation, attempt->shortcuts, preview, error);
    build->shortcuts_taken = compilation->shortcuts_taken;
    return ok;
}

static bool compile_recalled(Attempt *attempt, GError **error)
{
    shortcuts_warm_disassembler(attempt->shortcuts, attempt->build->recipe, 0);
    return make_plan(attempt, error) &&
           stages_run(attempt->job, &attempt->compilation, attempt->shortcuts, NULL, error);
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
    Products *products = &attempt->compilation.products;
    if (attempt->compilation.text && !build->is_cached)
        products->source_words = source_words_of_ptx(attempt->compilation.text, products->ptx);
    g_autofree char *log = g_strconcat(attempt->manifest.log, bytes_text(products->log), NULL);
    SourceReader reader = {.inputs = build->inputs, .tree = attempt->job->tree};
    read_diagnostics(attempt, log, &reader);
    build_explain_missing_sass(build, products->no_sass_reason);
    attempt->is_steady = !reader.is_outdated;
    if (!products->cubin && diagnostics_count(build->diagnostics, SEVERITY_ERROR))
        return true;
    if (!products->cubin)
        return fail_with(error, blames_room(log) ? ERROR_NO_ROOM : ERROR_OTHER,
                         "the compiler failed: %.2000s", *g_strstrip(log) ? log : "no message");

    g_autoptr(Listing) listing = source_reader_begin(build);
    if (!listing_add_module(listing, products, error))
        return false;
    source_reader_finish(&reader, build, listing);
    build->listing = g_steal_pointer(&listing);
    attempt->is_steady = !reader.is_outdated;
    build->has_sass = products->sass != NULL;
    return true;
}

/* A failure is kept only if the source is to blame: a full disk may be gone the next time. */
static bool is_worth_keeping(const Build *build)
{
    if (build->listing)
        return build->has_sass && !build->is_provisional;
    const Diagnostic *first = build_first_error(build);
    return first->text && first->code != DIAGNOSTIC_NO_ROOM && first->code != DIAGNOSTIC_NO_MEMORY;
}

static bool attempt_build(Attempt *attempt, GError **error)
{
    bool has_manifest = recall(attempt);
    attempt->is_recalled = attempt->build->is_cached = has_manifest && !attempt->compilation.text;
    if (!has_manifest && !make(attempt, error))
        return false;
    if (has_manifest && attempt->compilation.text && !compile_recalled(attempt, error))
        return false;
    if (!attempt->is_steady || attempt->job->wants_only_keys)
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

static void prepare_next(const Attempt *attempt)
{
    const Compilation *compilation = &attempt->compilation;
    const Listing *listing = attempt->build->listing;
    g_autoptr(Outline) outline = outline_new(compilation->text);
    unsigned line;
    g_autofree char *focus = focus_get(attempt->job->focus, &line);
    LookAhead ahead = {.shortcuts = attempt->shortcuts,
                       .compilation = compilation,
                       .outline = outline,
                       .file = attempt->build->file,
                       .symbol = focus,
                       .is_unit_built = true};
    if (listing) {
        g_autoptr(GPtrArray) symbols = ptx_entry_symbols(compilation->products.ptx);
        known_kernels_set(shortcuts_known_kernels(attempt->shortcuts), compilation->toolchain,
                          symbols, outline->host_hash);
        const Kernel *kernel = pattern_first_kernel(listing, focus, line);
        ahead.symbol = kernel && attempt->job->focus ? kernel->symbol : NULL;
    }
    look_ahead(&ahead);
}

static void keep_manifest(Attempt *attempt)
{
    if (attempt->compilation.text)
        take_string(&attempt->manifest.code_key, code_key(&attempt->compilation));
    if (!attempt->build->recipe->no_cache)
        store_put_manifest(attempt->build->recipe, &attempt->manifest);
}

static void hand_over_keys(Attempt *attempt)
{
    if (attempt->compilation.text)
        keep_manifest(attempt);
    if (!*attempt->manifest.products_key)
        return;
    attempt->build->products_key = g_strdup(attempt->manifest.products_key);
    attempt->build->code_key = g_strdup(attempt->manifest.code_key);
    attempt->build->text = g_steal_pointer(&attempt->compilation.text);
}

void compile_settle(const Job *job, Attempt *unsettled)
{
    g_autoptr(Attempt) attempt = unsettled;
    if (!attempt)
        return;
    attempt->job = job;
    if (job->wants_only_keys)
        hand_over_keys(attempt);
    if (job->shortcuts && attempt->build->has_sass && attempt->build->listing)
        shortcuts_remember(attempt->shortcuts, &attempt->compilation, attempt->build->listing);
    if (attempt->is_worth_keeping && !attempt->build->is_cached &&
        *attempt->manifest.products_key) {
        store_put_products(attempt->manifest.products_key, &attempt->compilation.products);
        reuse_offer_base(&attempt->compilation, attempt->manifest.products_key);
    }
    if (attempt->is_worth_keeping)
        keep_manifest(attempt);
    if (!job->shortcuts)
        return;
    if (attempt->is_recalled)
        preprocess_after_all(attempt);
    if (attempt->compilation.text)
        prepare_next(attempt);
}
