#include "compare/history_build.h"

#include "base/pool.h"
#include "base/resources.h"
#include "base/words.h"
#include "compare/glimpse.h"
#include "diff/verdict.h"
#include "pipeline/caveats.h"

enum { WORKER_LIMIT = 4 };
/* After so many versions that did not give the kernel, the older ones hardly will. */
enum { DECLINE_LIMIT = 3 };

typedef struct {
    History *history;
    GCancellable *cancel;
    void (*progress)(void *data);
    void *data;
    const Kernel *kernel; /* the one to glimpse, or NULL for whole builds */

    GMutex lock; /* never held through a build */
    GCond is_released;
    GHashTable *busy;  /* versions being built */
    GHashTable *alone; /* Build by version, since no cache has those; NULL where it declined */
    unsigned next_row;
    int declines;
} HistoryBuild;

DiffTarget *history_target(const History *history, unsigned row, int side, const Request *request)
{
    const HistoryRow *at = history->rows->pdata[row];
    if (!at->paths[side])
        return NULL;
    return diff_target_new(request, side == NEW ? at->commit->id : at->commit->parents[0], NULL);
}

/* Called with the lock, which it gives up meanwhile. */
static void build_version(HistoryBuild *work, void *version, DiffTarget **side,
                          Repository *repository)
{
    void *known;
    if (g_hash_table_lookup_extended(work->alone, version, NULL, &known)) {
        if (known) {
            diff_target_free(*side);
            *side = diff_target_of_build(known, NULL);
        }
        return;
    }
    DiffTarget *target = *side;
    g_assert(target);
    target->only_kernel = work->kernel ? work->kernel->symbol : NULL;
    g_hash_table_add(work->busy, version);
    g_mutex_unlock(&work->lock);
    diff_target_build(target, repository, work->cancel);
    g_mutex_lock(&work->lock);
    g_hash_table_remove(work->busy, version);
    g_cond_broadcast(&work->is_released);
    if (work->kernel && target->error) {
        g_hash_table_insert(work->alone, version, NULL);
        g_atomic_int_inc(&work->declines);
    } else if (work->kernel && target->build->is_provisional) {
        g_hash_table_insert(work->alone, version, build_ref(target->build));
    }
}

/* A commit's parent is as a rule the next row's commit. So each worker takes first the side that
 * no other is building; by then the other is in the cache. */
static void build_sides(HistoryBuild *work, HistoryRow *row, DiffTarget *sides[SIDE_COUNT],
                        Repository *repository)
{
    bool is_wanted[SIDE_COUNT] = {sides[OLD] != NULL, true};
    g_mutex_lock(&work->lock);
    while (is_wanted[OLD] || is_wanted[NEW]) {
        int side =
            is_wanted[NEW] && !g_hash_table_contains(work->busy, &row->versions[NEW]) ? NEW : OLD;
        if (!is_wanted[side] || g_hash_table_contains(work->busy, &row->versions[side])) {
            g_cond_wait(&work->is_released, &work->lock);
            continue;
        }
        build_version(work, &row->versions[side], &sides[side], repository);
        is_wanted[side] = false;
    }
    g_mutex_unlock(&work->lock);
}

static KernelStep *step_new(KernelDiff *pair, bool has_verdict)
{
    kernel_diff_judge(pair);
    KernelStep *step = g_new(KernelStep, 1);
    *step = (KernelStep){.label = g_intern_string(kernel_diff_subject(pair)->label),
                         .spellings = g_intern_string(kernel_diff_subject(pair)->spellings),
                         .symbol = g_intern_string(kernel_diff_subject(pair)->symbol),
                         .has_verdict = has_verdict,
                         .verdict = pair->verdict};
    for (int side = OLD; side <= NEW; side++) {
        if (pair->kernels[side])
            step->names[side] = g_intern_string(pair->kernels[side]->name);
        step->metrics[side] = metrics_of_side(pair, side);
    }
    return step;
}

static CommitResult *commit_result_new(DiffTarget *const sides[SIDE_COUNT])
{
    g_assert(sides[NEW]);
    CommitResult *result = g_new(CommitResult, 1);
    *result = (CommitResult){.kernels = g_ptr_array_new_with_free_func(g_free)};
    /* A parent that does not compile has a row of its own, but a question must reach the user. */
    for (int side = OLD; side <= NEW; side++) {
        if (!sides[side] || !sides[side]->error)
            continue;
        bool asks = sides[side]->question.kind == ASK_TRUST;
        result->needs_trust |= asks;
        if (asks || side == NEW)
            set_string(&result->failure, sides[side]->error->message);
    }
    if (sides[NEW]->error)
        return result;
    result->arch = g_strdup(sides[NEW]->build->listing->arch);
    result->caveats = caveats_of(sides[NEW]->build);
    result->caveat_text = caveats_describe(sides[NEW]->build);
    result->unseen = diff_targets_unseen(sides);
    return result;
}

static void judge_row(HistoryRow *row, DiffTarget *const sides[SIDE_COUNT])
{
    CommitResult *result = commit_result_new(sides);
    if (!sides[NEW]->error) {
        g_autoptr(Diff) diff = diff_targets_compare(sides);
        FOR_EACH(KernelDiff, pair, diff->kernels)
            g_ptr_array_add(result->kernels, step_new(pair, !sides[OLD] || !sides[OLD]->error));
    }
    g_atomic_pointer_set(&row->result, result);
}

static void glimpse_row(HistoryRow *row, DiffTarget *const sides[SIDE_COUNT], const Kernel *kernel)
{
    g_autoptr(Diff) diff = diff_targets_compare(sides);
    KernelDiff *pair = glimpse_find(diff, sides, kernel->symbol);
    if (!pair)
        return;
    KernelStep *step = step_new(pair, true);
    /* Alone, it has no others to be told apart from. */
    step->label = g_intern_string(kernel->label);
    CommitResult *result = commit_result_new(sides);
    result->is_provisional = true;
    g_ptr_array_add(result->kernels, step);
    g_atomic_pointer_set(&row->glimpse, result);
}

static void build_rows(unsigned worker G_GNUC_UNUSED, void *data)
{
    HistoryBuild *work = data;
    const History *history = work->history;
    priority_lower();
    g_autoptr(Repository) repository = repository_open(history->request->file, work->cancel, NULL);
    while (!g_cancellable_is_cancelled(work->cancel) &&
           g_atomic_int_get(&work->declines) < DECLINE_LIMIT) {
        unsigned index = (unsigned)g_atomic_int_add(&work->next_row, 1);
        if (index >= history->rows->len)
            return;
        HistoryRow *row = history->rows->pdata[index];
        if (row->result)
            continue;
        DiffTarget *sides[SIDE_COUNT];
        for (int side = OLD; side <= NEW; side++)
            sides[side] = history_target(history, index, side, history->request);
        build_sides(work, row, sides, repository);
        if (!g_cancellable_is_cancelled(work->cancel)) {
            if (glimpse_is_provisional(sides))
                glimpse_row(row, sides, work->kernel);
            else if (!work->kernel || diff_targets_are_built(sides))
                judge_row(row, sides);
            g_mutex_lock(&work->lock);
            work->progress(work->data);
            g_mutex_unlock(&work->lock);
        }
        diff_target_free(sides[OLD]);
        diff_target_free(sides[NEW]);
    }
}

void history_glimpse(History *history, const Kernel *kernel, GCancellable *cancel,
                     void (*progress)(void *data), void *data)
{
    g_autoptr(GHashTable) alone =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)build_unref);
    g_autoptr(GHashTable) busy = g_hash_table_new(g_int64_hash, g_int64_equal);
    HistoryBuild work = {.history = history,
                         .cancel = cancel,
                         .progress = progress,
                         .data = data,
                         .kernel = kernel,
                         .busy = busy,
                         .alone = alone};
    g_mutex_init(&work.lock);
    g_cond_init(&work.is_released);
    pool_run(MIN(processor_count(), WORKER_LIMIT), build_rows, &work, cancel);
    g_cond_clear(&work.is_released);
    g_mutex_clear(&work.lock);
}

void history_build(History *history, GCancellable *cancel, void (*progress)(void *data), void *data)
{
    history_glimpse(history, NULL, cancel, progress, data);
}

KernelName history_find_kernel(const History *history, Listing *listing, const char *symbol,
                               GCancellable *cancel)
{
    g_autoptr(DiffTarget) newest = history_target(history, 0, NEW, history->request);
    diff_target_build(newest, NULL, cancel);
    if (newest->error)
        return (KernelName){0};
    g_autoptr(Diff) diff = diff_new(newest->build->listing, listing);
    const KernelDiff *pair = diff_find(diff, listing_find_symbol(listing, symbol));
    return kernel_name_of(pair ? pair->kernels[OLD] : NULL);
}

KernelName kernel_name_of(const Kernel *kernel)
{
    if (!kernel)
        return (KernelName){0};
    return (KernelName){g_intern_string(kernel->name), g_intern_string(kernel->label)};
}
