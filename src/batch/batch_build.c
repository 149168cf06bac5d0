#include "batch/batch_build.h"

#include "base/cache.h"
#include "base/digest.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/resources.h"
#include "base/words.h"
#include "listing/names/pattern.h"

typedef struct {
    DiffTarget *sides[SIDE_COUNT];
} Sides;

static void sides_clear(Sides *both)
{
    diff_target_free(both->sides[OLD]);
    diff_target_free(both->sides[NEW]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sides, sides_clear)

/* A unit that is linked depends on more than its own text. */
static bool has_keys(const DiffTarget *side)
{
    if (!side)
        return true;
    FOR_EACH(const Build, build, side->builds)
        if (!build->products_key || build->recipe->flags.relocatable)
            return false;
    return !side->error;
}

static bool has_same_text(DiffTarget *const sides[SIDE_COUNT])
{
    if (!sides[OLD] || !sides[NEW] || sides[OLD]->builds->len != sides[NEW]->builds->len)
        return false;
    FOR_EACH(const Build, before, sides[OLD]->builds) {
        const Build *after = sides[NEW]->builds->pdata[before_index];
        if (!*before->code_key || !g_str_equal(before->code_key, after->code_key))
            return false;
    }
    return true;
}

/* Of all that goes into a summary. */
static char *summary_key(const Batch *batch, const BatchUnit *unit,
                         DiffTarget *const sides[SIDE_COUNT])
{
    const ReportOptions *report = &batch->options.report;
    g_autoptr(Digest) digest = digest_new();
    digest_add_file(digest, "/proc/self/exe");
    digest_add_words(digest, batch->limit_texts);
    g_autofree char *options = g_strdup_printf(
        "%d %d%d%d%d %d %u,%u,%u,%u,%d %d", batch->is_diff, report->ptx, report->source,
        report->summary, report->explain, report->explain && report->json,
        report->launch.block_size, report->launch.block_width, report->launch.block_height,
        report->launch.dynamic_shared, report->launch.knows_dynamic_shared, g_get_charset(NULL));
    digest_add_words(digest,
                     (char *[]){options, unit->file, (char *)path_for_display(unit->file), NULL});
    digest_add_text(digest, batch->request->kernel);
    for (int side = OLD; side <= NEW; side++) {
        digest_add_text(digest, sides[side] ? sides[side]->title : NULL);
        if (!sides[side])
            continue;
        FOR_EACH(const char, note, sides[side]->notes)
            digest_add_text(digest, note);
        FOR_EACH(const Build, build, sides[side]->builds) {
            digest_add_text(digest, build->products_key);
            digest_add_text(digest, build->variant);
        }
    }
    g_autofree char *hex = digest_hex(digest);
    return g_strconcat("summaries/", hex, NULL);
}

static UnitSummary *summarise_stats(const Batch *batch, const BatchUnit *unit,
                                    const DiffTarget *side)
{
    g_autoptr(GArray) sets = kernel_sets_new();
    FOR_EACH(Build, build, side->builds) {
        KernelSet set = {.build = build_ref(build),
                         .kernels = pattern_filter(batch->request->kernel, build->listing->kernels,
                                                   match_kernel)};
        g_array_append_val(sets, set);
    }
    return summarise_sets(unit->file, sets, &batch->options);
}

static UnitSummary *summarise_built(const Batch *batch, const BatchUnit *unit,
                                    DiffTarget *const sides[SIDE_COUNT])
{
    for (int side = OLD; side <= NEW; side++) {
        if (!sides[side] || !sides[side]->error)
            continue;
        UnitSummary *failure = unit_summary_new(unit->file, UNIT_FAILED);
        set_string(&failure->error, sides[side]->error->message);
        return failure;
    }
    if (!batch->is_diff && sides[NEW])
        return summarise_stats(batch, unit, sides[NEW]);
    g_autoptr(GPtrArray) arch_diffs =
        arch_diffs_new(sides, batch->request->kernel, batch->options.report.launch);
    return summarise_diff(unit->file, sides, arch_diffs, &batch->options);
}

static UnitSummary *build_and_summarise(const Batch *batch, const BatchUnit *unit,
                                        const Sides *read, GCancellable *cancel)
{
    g_auto(Sides) built;
    batch_make_sides(batch, unit, built.sides);
    for (int side = OLD; side <= NEW; side++)
        if (read->sides[side])
            built.sides[side]->preprocessed = read->sides[side]->builds;
    diff_targets_build(built.sides, cancel);
    if (g_cancellable_is_cancelled(cancel))
        return NULL;
    UnitSummary *summary = summarise_built(batch, unit, built.sides);
    for (int side = OLD; side <= NEW; side++)
        for (unsigned i = 0; built.sides[side] && i < built.sides[side]->notes->len; i++)
            words_add_once(summary->notes, built.sides[side]->notes->pdata[i]);
    return summary;
}

/* Preprocesses the sides, unless the cache knows them. NULL if something is not known by a key. */
static char *find_key(const Batch *batch, const BatchUnit *unit, Sides *read, GCancellable *cancel)
{
    batch_make_sides(batch, unit, read->sides);
    for (int side = OLD; side <= NEW; side++)
        if (read->sides[side])
            read->sides[side]->wants_only_keys = true;
    diff_targets_build(read->sides, cancel);
    if (!has_keys(read->sides[OLD]) || !has_keys(read->sides[NEW]))
        return NULL;
    return summary_key(batch, unit, read->sides);
}

UnitSummary *batch_summarise(const Batch *batch, const BatchUnit *unit, GCancellable *cancel)
{
    bool uses_cache = !batch->request->no_cache;
    g_auto(Sides) read = {0};
    g_autofree char *key =
        uses_cache || batch->is_diff ? find_key(batch, unit, &read, cancel) : NULL;
    if (key && has_same_text(read.sides))
        return unit_summary_new(unit->file, UNIT_SAME_TEXT);
    g_autoptr(GVariant) packed = key && uses_cache ? cache_get(key, UNIT_SUMMARY_TYPE) : NULL;
    UnitSummary *summary = packed ? unit_summary_unpack(packed) : NULL;
    if (summary) {
        cache_touch(key);
        return summary;
    }
    summary = build_and_summarise(batch, unit, &read, cancel);
    if (!summary || summary->state != UNIT_BUILT || !key || !uses_cache)
        return summary;
    /* A file may have been saved since the key was made. */
    g_auto(Sides) read_again = {0};
    g_autofree char *key_now = find_key(batch, unit, &read_again, cancel);
    if (g_strcmp0(key, key_now) == 0)
        cache_put(key, unit_summary_pack(summary));
    return summary;
}

typedef struct {
    Batch *batch;
    const GArray *waiting;
    GCancellable *cancel;
    BatchProgress progress;
    void *data;
    GMutex lock;
} BatchBuild;

static void build_unit(unsigned position, void *data)
{
    BatchBuild *work = data;
    unsigned index = g_array_index(work->waiting, unsigned, position);
    priority_lower();
    UnitSummary *summary =
        batch_summarise(work->batch, work->batch->units->pdata[index], work->cancel);
    if (!summary)
        return;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&work->lock);
    batch_set_summary(work->batch, index, summary);
    work->progress(index, work->data);
}

void batch_build(Batch *batch, GCancellable *cancel, BatchProgress progress, void *data)
{
    g_autoptr(GArray) waiting = batch_waiting(batch);
    BatchBuild work = {
        .batch = batch, .waiting = waiting, .cancel = cancel, .progress = progress, .data = data};
    g_mutex_init(&work.lock);
    pool_run(waiting->len, build_unit, &work, cancel);
    g_mutex_clear(&work.lock);
}
