#include "sweep/shared_work.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/resources.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "listing/names/pattern.h"
#include "pipeline/alone/alone.h"
#include "pipeline/alone/isolate.h"
#include "pipeline/alone/neighbours.h"
#include "pipeline/alone/source_words.h"
#include "pipeline/build.h"
#include "pipeline/cache/store.h"
#include "pipeline/disassemble.h"
#include "pipeline/preprocess/dependency_scan.h"
#include "pipeline/stage/source_reader.h"
#include "pipeline/stage/steps.h"
#include "toolchain/once.h"

#include <string.h>

struct SharedWork {
    GCancellable *cancel;
    Shortcuts *shortcuts;
    Answers *setups, *units, *compiled;
};

/* What follows from the flags. Without a plan, the work cannot be shared. */
typedef struct {
    Recipe *recipe;
    Plan *plan;
    char *toolchain;
} Setup;

/* What follows from the macros. */
typedef struct {
    Inputs *inputs;
    Outline *outline; /* NULL if it does not preprocess */
    GBytes *shaken;   /* see isolate_unit */
} SharedUnit;

static void setup_free(Setup *setup)
{
    recipe_unref(setup->recipe);
    plan_unref(setup->plan);
    g_free(setup->toolchain);
    g_free(setup);
}

static void unit_free(SharedUnit *unit)
{
    inputs_unref(unit->inputs);
    outline_free(unit->outline);
    g_bytes_unref(unit->shaken);
    g_free(unit);
}

static void products_free(Products *products)
{
    products_clear(products);
    g_free(products);
}

SharedWork *shared_work_new(GCancellable *cancel)
{
    SharedWork *work = g_new(SharedWork, 1);
    *work = (SharedWork){.cancel = cancel,
                         .shortcuts = shortcuts_new(),
                         .setups = answers_new((GDestroyNotify)setup_free),
                         .units = answers_new((GDestroyNotify)unit_free),
                         .compiled = answers_new((GDestroyNotify)products_free)};
    return work;
}

void shared_work_free(SharedWork *work)
{
    shortcuts_unref(work->shortcuts);
    answers_free(work->setups);
    answers_free(work->units);
    answers_free(work->compiled);
    g_free(work);
}

static void *make_setup(const void *request, GCancellable *cancel, GError **error G_GNUC_UNUSED)
{
    g_autoptr(Request) plain = request_copy(request);
    g_clear_pointer(&plain->instances, g_strfreev);
    Setup *setup = g_new0(Setup, 1);
    setup->recipe = recipe_new(plain, NULL, cancel, NULL);
    if (setup->recipe && setup->recipe->front_end->can_be_warmed)
        setup->plan = plan_new(setup->recipe, false, cancel, NULL);
    if (setup->plan && !alone_applies(&(Compilation){.recipe = setup->recipe, .plan = setup->plan}))
        g_clear_pointer(&setup->plan, plan_unref);
    if (setup->plan)
        setup->toolchain = store_toolchain_key(setup->recipe, setup->plan);
    return setup;
}

static void *make_unit(const void *subject, GCancellable *cancel, GError **error G_GNUC_UNUSED)
{
    const Setup *setup = subject;
    SharedUnit *unit = g_new0(SharedUnit, 1);
    g_autoptr(DependencyScan) scan = dependency_scan_begin(NULL, setup->recipe->unit, NULL);
    g_auto(Preprocessed) run = {0};
    if (!preprocess(setup->recipe, setup->plan, NULL, cancel, &run, NULL) || !run.succeeded)
        return unit;
    bool is_steady;
    unit->inputs = dependency_scan_finish(scan, setup->recipe, setup->plan, &run, &is_steady);
    if (is_steady) {
        unit->outline = outline_new(run.text);
        unit->shaken = isolate_unit(unit->outline);
    }
    return unit;
}

static void *compile(const void *subject, GCancellable *cancel G_GNUC_UNUSED, GError **error)
{
    Compilation compilation = *(const Compilation *)subject;
    if (!step_compile(&compilation, error)) {
        products_clear(&compilation.products);
        return NULL;
    }
    Products *products = g_new(Products, 1);
    *products = compilation.products;
    return products;
}

/* The PTX and the messages for a text. False if the compiler could not be run. */
static bool compile_once(SharedWork *work, Compilation *compilation, GBytes *text)
{
    g_autoptr(Digest) digest = digest_new();
    digest_add_words(digest, compilation->plan->compile);
    digest_add_bytes(digest, text);
    g_autofree char *key = digest_hex(digest);
    products_clear(&compilation->products);
    Compilation subject = *compilation;
    subject.text = text;
    const Products *products =
        answers_get(work->compiled, key, compile, &subject, work->cancel, NULL);
    if (products)
        compilation->products = products_share(products);
    return products != NULL;
}

/* Any other error may come of what was left out of the text. */
static bool fails_an_assertion(const Products *products)
{
    g_autoptr(GPtrArray) diagnostics = diagnostics_new();
    diagnostics_read(diagnostics, bytes_text(products->log), NULL, "/");
    FOR_EACH(const Diagnostic, diagnostic, diagnostics)
        if (diagnostic->severity == SEVERITY_ERROR)
            return g_str_has_prefix(diagnostic->message, "static assertion failed");
    return false;
}

/* The one kernel in the PTX with that identifier; NULL if there are several. */
static char *find_instance(GBytes *ptx, const char *instance)
{
    g_autofree char *wanted = name_identifier(instance);
    g_autoptr(GPtrArray) symbols = ptx_entry_symbols(ptx);
    const char *found = NULL;
    FOR_EACH(const char, symbol, symbols) {
        g_autofree char *identifier = name_identifier(symbol);
        if (!g_str_equal(identifier, g_strstrip(wanted)))
            continue;
        if (found)
            return NULL;
        found = symbol;
    }
    return g_strdup(found);
}

/* An instantiation that the unit lacks comes after all its kernels. */
static Neighbours neighbours_of_instance(const SharedUnit *unit, GBytes *unit_ptx,
                                         const char *instance)
{
    g_autoptr(GPtrArray) symbols = ptx_entry_symbols(unit_ptx);
    FOR_EACH(const char, symbol, symbols)
        if (pattern_match(instance, symbol, symbol) == MATCH_WHOLE)
            return neighbours_of(unit->outline, symbols, symbol);
    return neighbours_of(unit->outline, symbols, instance);
}

/* From the unit's PTX to that of one instantiation. Sets its symbol, unless it does not compile. */
static bool compile_instance(SharedWork *work, Compilation *compilation, const SharedUnit *unit,
                             const char *instance, char **symbol)
{
    Neighbours neighbours = neighbours_of_instance(unit, compilation->products.ptx, instance);
    g_auto(Isolated) isolated = isolate_kernel(
        unit->outline, instance, 0, neighbours.follows_launch_bounds ? BOUNDED_KERNEL : "");
    if (!isolated.text || !compile_once(work, compilation, isolated.text))
        return false;
    if (!compilation->products.ptx)
        return true;
    neighbours_add_to_ptx(neighbours, &compilation->products.ptx);
    *symbol = find_instance(compilation->products.ptx, instance);
    return *symbol != NULL;
}

static bool compile_and_assemble(SharedWork *work, VariantBuild *variant, const SharedUnit *unit,
                                 const char *instance)
{
    Compilation *compilation = &variant->compilation;
    Products *products = &compilation->products;
    g_autofree char *symbol = NULL;
    if (!compile_once(work, compilation, unit->shaken))
        return false;
    bool is_refuted = !products->ptx && !fails_an_assertion(products);
    if (is_refuted && !compile_once(work, compilation, unit->outline->text))
        return false;
    if (products->ptx && instance && !compile_instance(work, compilation, unit, instance, &symbol))
        return false;
    if (!products->ptx)
        return fails_an_assertion(products);
    g_autoptr(GPtrArray) symbols = ptx_entry_symbols(products->ptx);
    products->source_words = source_words_find(unit->outline, symbols);
    shortcuts_warm_disassembler(work->shortcuts, compilation->recipe, BACKGROUND_NICENESS);
    return symbols->len && step_assemble(compilation, symbol ? WORDS("-e", symbol) : NULL, NULL);
}

static bool begin_shared(SharedWork *work, const Request *request, VariantBuild *variant)
{
    const char *instance = request->instances ? request->instances[0] : NULL;
    if (shortcuts_are_off(work->shortcuts) || (instance && request->instances[1]))
        return false;
    g_autofree char *flags = words_quote(request->flags);
    g_autofree char *setup_key = g_strjoin("\n", flags, request->arch, NULL);
    const Setup *setup =
        answers_get(work->setups, setup_key, make_setup, request, work->cancel, NULL);
    if (!setup || !setup->plan)
        return false;
    g_autofree char *unit_key = words_quote(setup->plan->preprocess);
    const SharedUnit *unit =
        answers_get(work->units, unit_key, make_unit, setup, work->cancel, NULL);
    if (!unit || !unit->outline)
        return false;

    variant->compilation = (Compilation){.recipe = setup->recipe,
                                         .plan = setup->plan,
                                         .cancel = work->cancel,
                                         .niceness = BACKGROUND_NICENESS};
    g_autofree char *kind = g_strjoin("\n", setup->toolchain, "variant", instance, NULL);
    g_autofree char *key = store_products_key(kind, unit->outline->text);
    bool is_cached = !request->no_cache && store_find_products(key, &variant->compilation.products);
    if (!is_cached && !compile_and_assemble(work, variant, unit, instance))
        return false;
    if (!is_cached && !request->no_cache)
        variant->cache_key = g_steal_pointer(&key);
    variant->build = build_new(inputs_ref(unit->inputs));
    variant->build->recipe = recipe_ref(setup->recipe);
    variant->build->file = g_strdup(request->file);
    return true;
}

VariantBuild *variant_build_begin(SharedWork *work, const Request *request)
{
    VariantBuild *variant = g_new0(VariantBuild, 1);
    if (begin_shared(work, request, variant))
        return variant;
    products_clear(&variant->compilation.products);
    variant->compilation.recipe = NULL;
    variant->build = build_run(&(Job){.request = request, .cancel = work->cancel});
    return variant;
}

static bool awaits_sass(const VariantBuild *variant)
{
    const Products *products = &variant->compilation.products;
    return products->cubin && !products->sass && !products->no_sass_reason;
}

/* One architecture at a time. What fails is tried again on its own, for its error. */
static void disassemble_all(SharedWork *work, const GPtrArray *variants)
{
    FOR_EACH(const VariantBuild, first, variants) {
        const Recipe *recipe = first->compilation.recipe;
        if (!awaits_sass(first))
            continue;
        g_autoptr(GPtrArray) modules = g_ptr_array_new();
        FOR_EACH(VariantBuild, variant, variants)
            if (awaits_sass(variant) &&
                g_str_equal(variant->compilation.recipe->target.sass, recipe->target.sass))
                g_ptr_array_add(modules, &variant->compilation.products);
        shortcuts_disassemble_all(work->shortcuts, recipe, modules, work->cancel, NULL);
    }
}

static bool read_variant(VariantBuild *variant, GError **error)
{
    Build *build = variant->build;
    Products *products = &variant->compilation.products;
    if (awaits_sass(variant) && !disassemble(build->recipe->toolkit->disassemblers, products, NULL,
                                             variant->compilation.cancel, error))
        return false;
    diagnostics_read(build->diagnostics, bytes_text(products->log), products->ptx,
                     build->recipe->directory);
    build_explain_missing_sass(build, products->no_sass_reason);
    if (!products->cubin)
        return build_first_error(build) || fail(error, "the compiler failed");
    g_autoptr(Listing) listing = source_reader_begin(build);
    if (!listing_add_module(listing, products, error))
        return false;
    source_reader_finish(&(SourceReader){.inputs = build->inputs}, build, listing);
    listing_set_unit(listing, build->recipe->unit);
    build->listing = g_steal_pointer(&listing);
    build->has_sass = products->sass != NULL;
    if (variant->cache_key && build->has_sass)
        store_put_products(variant->cache_key, products);
    return true;
}

void variant_builds_finish(SharedWork *work, const GPtrArray *variants)
{
    disassemble_all(work, variants);
    FOR_EACH(VariantBuild, variant, variants) {
        g_autoptr(GError) error = NULL;
        if (variant->compilation.recipe && !read_variant(variant, &error))
            build_say(variant->build, SEVERITY_ERROR, "%s", error->message);
    }
}

void variant_build_free(VariantBuild *variant)
{
    build_unref(variant->build);
    products_clear(&variant->compilation.products);
    g_free(variant->cache_key);
    g_free(variant);
}
