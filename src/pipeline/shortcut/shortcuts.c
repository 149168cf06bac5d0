#include "pipeline/shortcut/shortcuts.h"

#include "base/file.h"
#include "base/process.h"
#include "base/words.h"
#include "pipeline/shortcut/comment_preview.h"
#include "pipeline/shortcut/edits.h"
#include "pipeline/shortcut/forecast.h"
#include "pipeline/shortcut/rawsass.h"
#include "pipeline/shortcut/warm_compiler.h"
#include "pipeline/shortcut/warm_disassembler.h"
#include "toolchain/command.h"

/* Forecasts stop after so many wrong ones in a row. */
enum { MISS_LIMIT = 2 };
/* For what the kernel in view waits for: ahead of the whole build, behind other people. */
enum { URGENT_NICENESS = 3 };

typedef enum {
    SLOT_PLAN,
    SLOT_COMPILER,
    SLOT_ALONE_COMPILER,
    SLOT_FORECAST,
    SLOT_DISASSEMBLER,
    SLOT_KNOWN_SASS,
    SLOT_LAST_BUILD,
    SLOT_COUNT,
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
        [SLOT_KNOWN_SASS] = (GDestroyNotify)raw_sass_free,
        [SLOT_LAST_BUILD] = (GDestroyNotify)last_build_free};
    if (value)
        destructors[slot](value);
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

void shortcuts_warm_disassembler(Shortcuts *shortcuts, const Recipe *recipe, int niceness)
{
    g_autoptr(WarmDisassembler) warm = take(shortcuts, SLOT_DISASSEMBLER, NULL);
    if (warm_disassembler_fits(warm, recipe))
        put(shortcuts, SLOT_DISASSEMBLER, NULL, g_steal_pointer(&warm));
    else if (!shortcuts->is_off)
        put(shortcuts, SLOT_DISASSEMBLER, NULL, warm_disassembler_start(recipe, niceness));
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

void shortcuts_warm_forecast(Shortcuts *shortcuts, const Compilation *compilation, size_t offset)
{
    Forecast *forecast = take(shortcuts, SLOT_FORECAST, compilation->toolchain);
    if (!forecast_waits_at(forecast, compilation, offset)) {
        forecast_free(forecast);
        Compilation ahead = *compilation;
        ahead.niceness = URGENT_NICENESS;
        bool is_trusted = g_atomic_int_get(&shortcuts->misses) < MISS_LIMIT;
        forecast = is_trusted ? forecast_start(&ahead, offset) : NULL;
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
    /* The compiler may have gone on with a save that this one overtook. */
    g_autoptr(WarmCompiler) warm = take(shortcuts, SLOT_COMPILER, NULL);
    if (!warm_compiler_text(warm))
        put(shortcuts, SLOT_COMPILER, NULL, g_steal_pointer(&warm));
    g_autoptr(Forecast) forecast = take(shortcuts, SLOT_FORECAST, compilation->toolchain);
    return forecast ? forecast_finish(forecast, compilation->cancel) : NULL;
}

void shortcuts_compile_ahead(Shortcuts *shortcuts, const Compilation *compilation)
{
    WarmCompiler *warm = take(shortcuts, SLOT_COMPILER, NULL);
    warm_compiler_feed(warm, compilation);
    put(shortcuts, SLOT_COMPILER, NULL, warm);
}

bool shortcuts_compile(Shortcuts *shortcuts, Compilation *compilation)
{
    g_autoptr(WarmCompiler) warm = take(shortcuts, compiler_slot(compilation), NULL);
    bool has_forecast = warm_compiler_text(warm) != NULL;
    if (!warm_compiler_feed(warm, compilation)) {
        g_atomic_int_add(&shortcuts->misses, has_forecast);
        /* One that is still getting ready will serve the next save. */
        if (g_cancellable_is_cancelled(compilation->cancel) && !has_forecast)
            put(shortcuts, compiler_slot(compilation), NULL, g_steal_pointer(&warm));
        return false;
    }
    if (has_forecast)
        g_atomic_int_set(&shortcuts->misses, 0);
    if (!warm_compiler_finish(warm, compilation))
        return false;
    compilation->shortcuts_taken |= TOOK_WARM_COMPILER | (has_forecast ? TOOK_FORECAST : 0);
    return true;
}

static bool learn_sass(Shortcuts *shortcuts, const Compilation *compilation, RawSass *known,
                       const Cubin *cubin)
{
    g_autoptr(GBytes) code = raw_sass_gather(known, cubin);
    if (!g_bytes_get_size(code))
        return true;
    g_autoptr(WarmDisassembler) warm = take(shortcuts, SLOT_DISASSEMBLER, NULL);
    if (!warm_disassembler_fits(warm, compilation->recipe)) {
        warm_disassembler_free(warm);
        warm = warm_disassembler_start(compilation->recipe, compilation->niceness);
    }
    g_autoptr(GBytes) text = warm ? warm_disassembler_run(warm, code, compilation->cancel) : NULL;
    return text && raw_sass_learn(known, bytes_text(text));
}

bool shortcuts_disassemble(Shortcuts *shortcuts, Compilation *compilation)
{
    Products *products = &compilation->products;
    g_autoptr(Cubin) cubin = cubin_new(products->cubin, NULL);
    if (shortcuts->is_off || !cubin || !ptx_has_places(products->ptx) ||
        !raw_sass_applies(cubin, compilation->recipe->toolkit->disassembler_version))
        return false;
    g_autofree char *kind = warm_disassembler_kind(compilation->recipe);
    /* One kernel would make it forget the others. */
    RawSass *known = compilation->is_alone ? NULL : take(shortcuts, SLOT_KNOWN_SASS, kind);
    if (!known)
        known = raw_sass_new();
    if (learn_sass(shortcuts, compilation, known, cubin))
        products->sass = raw_sass_compose(known, cubin);
    if (compilation->is_alone)
        raw_sass_free(known);
    else
        put(shortcuts, SLOT_KNOWN_SASS, kind, known);
    if (products->sass)
        compilation->shortcuts_taken |= TOOK_WARM_DISASSEMBLER;
    return products->sass != NULL;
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
    return words_join(names, ", ");
}
