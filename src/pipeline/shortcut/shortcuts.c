#include "pipeline/shortcut/shortcuts.h"

#include "base/file.h"
#include "base/pool.h"
#include "base/process.h"
#include "base/words.h"
#include "pipeline/disassemble.h"
#include "pipeline/shortcut/comment_preview.h"
#include "pipeline/shortcut/edits.h"
#include "pipeline/shortcut/forecast.h"
#include "pipeline/shortcut/rawsass.h"
#include "pipeline/shortcut/splice.h"
#include "pipeline/shortcut/warm_compiler.h"
#include "pipeline/shortcut/warm_disassembler.h"
#include "pipeline/stage/steps.h"
#include "toolchain/command.h"

/* Forecasts stop after so many wrong ones in a row. */
enum { MISS_LIMIT = 2 };
/* For what the kernel in view waits for: ahead of the whole build, behind other people. */
enum { URGENT_NICENESS = 3 };
/* A build takes no more of a shared machine. */
enum { CORE_LIMIT = 8 };

typedef enum {
    SLOT_PLAN,
    SLOT_COMPILER,
    SLOT_ALONE_COMPILER,
    SLOT_FORECAST,
    SLOT_KNOWN_SASS,
    SLOT_LAST_BUILD,
    SLOT_PYTHON,
    SLOT_DISASSEMBLER, /* the first of several */
    SLOT_COUNT = SLOT_DISASSEMBLER + CORE_LIMIT,
} Slot;

typedef struct {
    Listing *listing;
    Products products;
} LastBuild;

struct Shortcuts {
    bool is_off;
    int misses;
    KnownKernels known_kernels;
    GMutex lock; /* for the members below; never held while a program runs */
    void *slots[SLOT_COUNT];
    char *keys[SLOT_COUNT]; /* what each is good for, or NULL */
    Edits edits;
    bool has_alone_compiler; /* when the last forecast began */
};

static void last_build_free(LastBuild *last)
{
    listing_unref(last->listing);
    products_clear(&last->products);
    g_free(last);
}

static void discard(Slot slot, void *value)
{
    static const GDestroyNotify destructors[SLOT_COUNT] = {
        [SLOT_PLAN] = (GDestroyNotify)plan_unref,
        [SLOT_COMPILER] = (GDestroyNotify)warm_compiler_free,
        [SLOT_ALONE_COMPILER] = (GDestroyNotify)warm_compiler_free,
        [SLOT_FORECAST] = (GDestroyNotify)forecast_free,
        [SLOT_DISASSEMBLER] = (GDestroyNotify)warm_disassembler_free,
        [SLOT_PYTHON] = (GDestroyNotify)standby_free,
        [SLOT_KNOWN_SASS] = (GDestroyNotify)raw_sass_free,
        [SLOT_LAST_BUILD] = (GDestroyNotify)last_build_free};
    if (value)
        destructors[MIN(slot, SLOT_DISASSEMBLER)](value);
}

/* Empties a slot. NULL unless its value was put there under the same key. */
static void *take(Shortcuts *shortcuts, Slot slot, const char *key)
{
    g_mutex_lock(&shortcuts->lock);
    void *value = g_steal_pointer(&shortcuts->slots[slot]);
    bool is_good = g_strcmp0(shortcuts->keys[slot], key) == 0;
    g_mutex_unlock(&shortcuts->lock);
    if (is_good)
        return value;
    discard(slot, value);
    return NULL;
}

static void put(Shortcuts *shortcuts, Slot slot, const char *key, void *value)
{
    if (!value || shortcuts->is_off) {
        discard(slot, value);
        return;
    }
    g_mutex_lock(&shortcuts->lock);
    void *replaced = shortcuts->slots[slot];
    shortcuts->slots[slot] = value;
    set_string(&shortcuts->keys[slot], key);
    g_mutex_unlock(&shortcuts->lock);
    discard(slot, replaced);
}

Shortcuts *shortcuts_new(void)
{
    Shortcuts *shortcuts = g_atomic_rc_box_new0(Shortcuts);
    shortcuts->is_off = g_getenv("CUPANE_NO_SHORTCUTS") != NULL;
    g_mutex_init(&shortcuts->lock);
    known_kernels_init(&shortcuts->known_kernels);
    return shortcuts;
}

bool shortcuts_are_off(const Shortcuts *shortcuts)
{
    return shortcuts->is_off;
}

static void shortcuts_clear(Shortcuts *shortcuts)
{
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        discard(slot, shortcuts->slots[slot]);
        g_free(shortcuts->keys[slot]);
    }
    edits_clear(&shortcuts->edits);
    known_kernels_clear(&shortcuts->known_kernels);
    g_mutex_clear(&shortcuts->lock);
}
DEFINE_SHARED(Shortcuts, shortcuts)

/* `plan` is optional. */
static char *recipe_key(const Recipe *recipe, const Plan *plan)
{
    g_autoptr(Digest) digest = digest_new();
    recipe_digest(recipe, digest);
    if (plan)
        plan_digest(plan, digest);
    return digest_hex(digest);
}

Plan *shortcuts_plan(Shortcuts *shortcuts, const Recipe *recipe, GCancellable *cancel,
                     GError **error)
{
    g_mutex_lock(&shortcuts->lock);
    g_autoptr(Plan) last = plan_ref(shortcuts->slots[SLOT_PLAN]);
    g_mutex_unlock(&shortcuts->lock);
    g_autofree char *last_key = recipe_key(recipe, last);
    Plan *plan = take(shortcuts, SLOT_PLAN, last_key);
    if (!plan)
        plan = plan_new(recipe, false, cancel, error);
    g_autofree char *key = recipe_key(recipe, plan);
    put(shortcuts, SLOT_PLAN, key, plan_ref(plan));
    return plan;
}

static void warm_disassembler(Shortcuts *shortcuts, Slot slot, const Recipe *recipe, int niceness)
{
    g_autoptr(WarmDisassembler) warm = take(shortcuts, slot, NULL);
    if (warm_disassembler_fits(warm, recipe))
        put(shortcuts, slot, NULL, g_steal_pointer(&warm));
    else if (!shortcuts->is_off)
        put(shortcuts, slot, NULL, warm_disassembler_start(recipe, niceness));
}

void shortcuts_warm_disassembler(Shortcuts *shortcuts, const Recipe *recipe, int niceness)
{
    warm_disassembler(shortcuts, SLOT_DISASSEMBLER, recipe, niceness);
}

static unsigned core_count(void)
{
    return MIN(MIN(processor_count(), pool_limit()), CORE_LIMIT);
}

/* Whether ptxas can be told to use threads, and may gain by them. */
static bool can_split(const Compilation *compilation)
{
    enum { LEAST_PTX_BYTES = 64 * 1024 };
    const Recipe *recipe = compilation->recipe;
    for (char **word = compilation->plan->assemble; *word; word++)
        if (g_regex_match_simple("^--?(split-compile|options-file|optf)", *word, 0, 0))
            return false;
    return !recipe->flags.debug && g_bytes_get_size(compilation->products.ptx) >= LEAST_PTX_BYTES;
}

bool shortcuts_assemble(Shortcuts *shortcuts, Compilation *compilation, const char *entries)
{
    enum { PTX_BYTES_PER_CODE_BYTE = 3 };
    /* Builds that run side by side share the cores. */
    static int assemblers;
    unsigned cores = core_count() / (unsigned)(g_atomic_int_add(&assemblers, 1) + 1);
    size_t code_size = g_bytes_get_size(compilation->products.ptx) / PTX_BYTES_PER_CODE_BYTE;
    for (unsigned i = 1; !entries && i < MIN(cores, code_size / RAW_BATCH_LEAST_BYTES); i++)
        warm_disassembler(shortcuts, SLOT_DISASSEMBLER + i, compilation->recipe,
                          compilation->niceness);

    /* Older releases refuse the option. After any failure, the plain run has the last word. */
    Compilation split = *compilation;
    split.products = products_share(&compilation->products);
    g_autofree char *option = g_strdup_printf("--split-compile=%u", cores);
    bool ok = !shortcuts->is_off && cores > 1 && can_split(compilation) &&
              step_assemble(&split, WORDS(option, entries ? "-e" : NULL, entries), NULL) &&
              !split.has_failed;
    g_atomic_int_add(&assemblers, -1);
    products_clear(ok ? &compilation->products : &split.products);
    if (ok)
        compilation->products = split.products;
    return ok;
}

static Slot compiler_slot(const Compilation *compilation)
{
    return compilation->is_alone ? SLOT_ALONE_COMPILER : SLOT_COMPILER;
}

void shortcuts_warm_compiler(Shortcuts *shortcuts, const Compilation *compilation, size_t length,
                             const char *extra)
{
    WarmCompiler *warm = take(shortcuts, compiler_slot(compilation), NULL);
    if (!warm_compiler_waits_at(warm, compilation, length)) {
        warm_compiler_free(warm);
        Compilation ahead = *compilation;
        ahead.niceness = compilation->is_alone ? URGENT_NICENESS : BACKGROUND_NICENESS;
        warm = warm_compiler_start(&ahead, length, extra);
    }
    put(shortcuts, compiler_slot(compilation), NULL, warm);
}

void shortcuts_warm_forecast(Shortcuts *shortcuts, const Compilation *compilation)
{
    Forecast *forecast = take(shortcuts, SLOT_FORECAST, compilation->toolchain);
    if (!forecast_waits_on(forecast, compilation)) {
        forecast_free(forecast);
        Compilation ahead = *compilation;
        ahead.niceness = URGENT_NICENESS;
        bool is_trusted = g_atomic_int_get(&shortcuts->misses) < MISS_LIMIT;
        forecast = is_trusted ? forecast_start(&ahead) : NULL;
    }
    put(shortcuts, SLOT_FORECAST, compilation->toolchain, forecast);
}

size_t shortcuts_note_text(Shortcuts *shortcuts, const Compilation *compilation)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&shortcuts->lock);
    if (g_strcmp0(shortcuts->edits.toolchain, compilation->toolchain) != 0)
        g_atomic_int_set(&shortcuts->misses, 0);
    return edits_note(&shortcuts->edits, compilation);
}

GBytes *shortcuts_forecast(Shortcuts *shortcuts, const Compilation *compilation)
{
    g_mutex_lock(&shortcuts->lock);
    shortcuts->has_alone_compiler = shortcuts->slots[SLOT_ALONE_COMPILER] != NULL;
    g_mutex_unlock(&shortcuts->lock);
    /* The compiler may have gone on with a save that this one overtook. */
    g_autoptr(WarmCompiler) warm = take(shortcuts, SLOT_COMPILER, NULL);
    if (!warm_compiler_text(warm))
        put(shortcuts, SLOT_COMPILER, NULL, g_steal_pointer(&warm));
    g_autoptr(Forecast) forecast = take(shortcuts, SLOT_FORECAST, compilation->toolchain);
    return forecast ? forecast_finish(forecast, compilation->cancel) : NULL;
}

void shortcuts_compile_ahead(Shortcuts *shortcuts, const Compilation *compilation)
{
    g_mutex_lock(&shortcuts->lock);
    /* The kernel in view and the real preprocessor need one each. */
    bool has_core = !shortcuts->has_alone_compiler || processor_count() > 2;
    g_mutex_unlock(&shortcuts->lock);
    if (!has_core)
        return;
    WarmCompiler *warm = take(shortcuts, SLOT_COMPILER, NULL);
    warm_compiler_feed(warm, compilation);
    put(shortcuts, SLOT_COMPILER, NULL, warm);
}

void shortcuts_judge_forecast(Shortcuts *shortcuts, bool was_right)
{
    if (was_right)
        g_atomic_int_set(&shortcuts->misses, 0);
    else
        g_atomic_int_inc(&shortcuts->misses);
}

bool shortcuts_compile(Shortcuts *shortcuts, Compilation *compilation)
{
    g_autoptr(WarmCompiler) warm = take(shortcuts, compiler_slot(compilation), NULL);
    bool has_forecast = warm_compiler_text(warm) != NULL;
    if (!warm_compiler_feed(warm, compilation)) {
        /* One that is still getting ready will serve the next save. */
        if (g_cancellable_is_cancelled(compilation->cancel) && !has_forecast)
            put(shortcuts, compiler_slot(compilation), NULL, g_steal_pointer(&warm));
        return false;
    }

    if (!warm_compiler_finish(warm, compilation))
        return false;
    compilation->shortcuts_taken |= TOOK_WARM_COMPILER;
    return true;
}

typedef struct {
    Shortcuts *shortcuts;
    const Compilation *compilation;
    GPtrArray *batches;   /* RawBatch */
    const char *left_out; /* functions, which take a plain run beside those */
    GBytes *plain_text;
    int failures;
} Disassembly;

static bool learn_batch(const Disassembly *disassembly, unsigned index)
{
    const Compilation *compilation = disassembly->compilation;
    const RawBatch *batch = disassembly->batches->pdata[index];
    g_autoptr(WarmDisassembler) warm =
        take(disassembly->shortcuts, SLOT_DISASSEMBLER + index, NULL);
    if (!warm_disassembler_fits(warm, compilation->recipe)) {
        warm_disassembler_free(warm);
        warm = warm_disassembler_start(compilation->recipe, compilation->niceness);
    }
    g_autoptr(GBytes) text =
        warm ? warm_disassembler_run(warm, batch->code, compilation->cancel) : NULL;
    return text && raw_sass_learn(batch, bytes_text(text));
}

static void disassemble_share(unsigned index, void *data)
{
    Disassembly *disassembly = data;
    const Compilation *compilation = disassembly->compilation;
    if (index < disassembly->batches->len)
        g_atomic_int_add(&disassembly->failures, !learn_batch(disassembly, index));
    else
        disassembly->plain_text = disassembler_run(
            compilation->recipe->toolkit->disassemblers, compilation->products.cubin, WORDS("-gp"),
            disassembly->left_out, compilation->cancel, NULL);
}

static GBytes *disassemble_in_shares(Shortcuts *shortcuts, const Compilation *compilation,
                                     RawSass *known, const Cubin *cubin)
{
    g_autoptr(GPtrArray) cubins = g_ptr_array_new();
    g_ptr_array_add(cubins, (void *)cubin);
    g_autoptr(GPtrArray) batches = raw_sass_gather(known, cubins, core_count());
    g_autofree char *left_out =
        raw_sass_left_out(cubin, compilation->recipe->toolkit->disassembler_version);
    Disassembly disassembly = {.shortcuts = shortcuts,
                               .compilation = compilation,
                               .batches = batches,
                               .left_out = left_out};
    unsigned count = batches->len + (*left_out != '\0');
    if (count)
        pool_run(count, disassemble_share, &disassembly, compilation->cancel);
    g_autoptr(GBytes) plain_text = disassembly.plain_text;
    if (disassembly.failures || g_cancellable_is_cancelled(compilation->cancel))
        return NULL;
    g_autoptr(GBytes) raw_text = raw_sass_compose(known, cubin);
    if (!*left_out)
        return g_steal_pointer(&raw_text);
    g_autoptr(SassText) raw = sass_text_new(raw_text);
    g_autoptr(SassText) plain = sass_text_new(plain_text);
    return raw && plain ? sass_splice(cubin, raw, plain, NULL) : NULL;
}

bool shortcuts_disassemble(Shortcuts *shortcuts, Compilation *compilation)
{
    Products *products = &compilation->products;
    g_autoptr(Cubin) cubin = cubin_new(products->cubin, NULL);
    if (shortcuts->is_off || !cubin || !ptx_has_places(products->ptx) || !raw_sass_applies(cubin))
        return false;
    g_autofree char *kind = warm_disassembler_kind(compilation->recipe);
    /* One kernel would make it forget the others. */
    RawSass *known = compilation->is_alone ? NULL : take(shortcuts, SLOT_KNOWN_SASS, kind);
    if (!known)
        known = raw_sass_new(compilation->recipe->toolkit->disassembler_version);
    products->sass = disassemble_in_shares(shortcuts, compilation, known, cubin);
    if (compilation->is_alone)
        raw_sass_free(known);
    else
        put(shortcuts, SLOT_KNOWN_SASS, kind, known);
    if (products->sass)
        compilation->shortcuts_taken |= TOOK_WARM_DISASSEMBLER;
    return products->sass != NULL;
}

/* Leaves out those that raw mode does not serve. */
static void disassemble_together(Shortcuts *shortcuts, const Compilation *compilation,
                                 const GPtrArray *modules)
{
    g_autoptr(GPtrArray) cubins = g_ptr_array_new_with_free_func((GDestroyNotify)cubin_free);
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    const char *release = compilation->recipe->toolkit->disassembler_version;
    FOR_EACH(Products, products, modules) {
        g_autoptr(Cubin) cubin = cubin_new(products->cubin, NULL);
        g_autofree char *left_out = cubin ? raw_sass_left_out(cubin, release) : NULL;
        if (!cubin || *left_out || !ptx_has_places(products->ptx) || !raw_sass_applies(cubin))
            continue;
        g_ptr_array_add(cubins, g_steal_pointer(&cubin));
        g_ptr_array_add(owners, products);
    }
    RawSass *known = raw_sass_new(release);
    g_autoptr(GPtrArray) batches = raw_sass_gather(known, cubins, core_count());
    Disassembly disassembly = {
        .shortcuts = shortcuts, .compilation = compilation, .batches = batches};
    if (batches->len)
        pool_run(batches->len, disassemble_share, &disassembly, compilation->cancel);
    FOR_EACH(Products, owner, owners)
        if (!disassembly.failures && !g_cancellable_is_cancelled(compilation->cancel))
            owner->sass = raw_sass_compose(known, cubins->pdata[owner_index]);
    raw_sass_free(known);
}

bool shortcuts_disassemble_all(Shortcuts *shortcuts, const Recipe *recipe, const GPtrArray *modules,
                               GCancellable *cancel, GError **error)
{
    if (!shortcuts->is_off)
        disassemble_together(shortcuts, &(Compilation){.recipe = recipe, .cancel = cancel},
                             modules);
    FOR_EACH(Products, products, modules)
        if (!products->sass &&
            !disassemble(recipe->toolkit->disassemblers, products, NULL, cancel, error))
            return false;
    return true;
}

Standby *shortcuts_take_python(Shortcuts *shortcuts, const Recipe *recipe)
{
    return take(shortcuts, SLOT_PYTHON, recipe->python);
}

void shortcuts_keep_python(Shortcuts *shortcuts, const Recipe *recipe, Standby *python)
{
    put(shortcuts, SLOT_PYTHON, recipe->python, python);
}

KnownKernels *shortcuts_known_kernels(Shortcuts *shortcuts)
{
    return &shortcuts->known_kernels;
}

void shortcuts_remember(Shortcuts *shortcuts, const Compilation *compilation, Listing *listing)
{
    LastBuild *last = g_new(LastBuild, 1);
    *last = (LastBuild){listing_ref(listing), products_share(&compilation->products)};
    g_autofree char *key = recipe_key(compilation->recipe, NULL);
    put(shortcuts, SLOT_LAST_BUILD, key, last);
}

Listing *shortcuts_preview_comments(Shortcuts *shortcuts, const Recipe *recipe)
{
    g_autofree char *key = recipe_key(recipe, NULL);
    LastBuild *last = take(shortcuts, SLOT_LAST_BUILD, key);
    Listing *listing = last ? comment_preview(last->listing, &last->products, recipe) : NULL;
    put(shortcuts, SLOT_LAST_BUILD, key, last);
    return listing;
}

char *shortcuts_describe(unsigned taken)
{
    g_autoptr(GPtrArray) names = words_new();
    if (taken & TOOK_WARM_COMPILER)
        words_add(names, "a compiler started ahead");
    if (taken & TOOK_WARM_DISASSEMBLER)
        words_add(names, "a disassembler started ahead");
    if (taken & TOOK_FORECAST)
        words_add(names, "a forecast that the preprocessor confirmed");
    if (taken & TOOK_REUSE)
        words_add(names, "unchanged kernels from an earlier build");
    return words_join(names, ", ");
}
