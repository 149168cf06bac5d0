#include "compare/history_build.h"

#include "base/pool.h"
#include "base/resources.h"
#include "base/words.h"
#include "diff/verdict.h"
#include "pipeline/caveats.h"

enum { WORKER_LIMIT = 4 };

typedef struct {
    History *history;
    GCancellable *cancel;
    void (*progress)(void *data);
    void *data;

    GMutex lock; /* never held through a build */
    GCond is_released;
    GHashTable *busy; /* versions being built */
    unsigned next_row;
} HistoryBuild;

DiffTarget *history_target(const History *history, unsigned row, int side, const Request *request)
{
    const HistoryRow *at = history->rows->pdata[row];
    if (!at->paths[side])
        return NULL;
    return diff_target_new(request, side == NEW ? at->commit->id : at->commit->parents[0], NULL);
}

/* A commit's parent is as a rule the next row's commit. So each worker takes first the side that
 * no other is building; by then the other is in the cache. */
static void build_sides(HistoryBuild *work, const HistoryRow *row, DiffTarget *sides[SIDE_COUNT],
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
        g_hash_table_add(work->busy, (void *)&row->versions[side]);
        g_mutex_unlock(&work->lock);
        diff_target_build(sides[side], repository, work->cancel);
        g_mutex_lock(&work->lock);
        g_hash_table_remove(work->busy, &row->versions[side]);
        g_cond_broadcast(&work->is_released);
        is_wanted[side] = false;
    }
    g_mutex_unlock(&work->lock);
}

static KernelStep *step_new(KernelDiff *pair, bool has_verdict)
{
    kernel_diff_judge(pair);
    KernelStep *step = g_new(KernelStep, 1);
    *step = (KernelStep){.label = g_intern_string(kernel_diff_subject(pair)->label),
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
    g_autoptr(Diff) diff = diff_targets_compare(sides);
    bool has_verdicts = !sides[OLD] || !sides[OLD]->error;
    for (unsigned i = 0; i < diff->kernels->len; i++)
        g_ptr_array_add(result->kernels, step_new(diff->kernels->pdata[i], has_verdicts));
    return result;
}

static void build_rows(unsigned worker G_GNUC_UNUSED, void *data)
{
    HistoryBuild *work = data;
    const History *history = work->history;
    priority_lower();
    g_autoptr(Repository) repository = repository_open(history->request->file, work->cancel, NULL);
    while (!g_cancellable_is_cancelled(work->cancel)) {
        unsigned index = (unsigned)g_atomic_int_add(&work->next_row, 1);
        if (index >= history->rows->len)
            return;
        HistoryRow *row = history->rows->pdata[index];
        g_autoptr(DiffTarget) before = history_target(history, index, OLD, history->request);
        g_autoptr(DiffTarget) after = history_target(history, index, NEW, history->request);
        DiffTarget *sides[SIDE_COUNT] = {before, after};
        build_sides(work, row, sides, repository);
        if (g_cancellable_is_cancelled(work->cancel))
            return;
        g_atomic_pointer_set(&row->result, commit_result_new(sides));
        g_mutex_lock(&work->lock);
        work->progress(work->data);
        g_mutex_unlock(&work->lock);
    }
}

void history_build(History *history, GCancellable *cancel, void (*progress)(void *data), void *data)
{
    g_autoptr(GHashTable) busy = g_hash_table_new(g_int64_hash, g_int64_equal);
    HistoryBuild work = {
        .history = history, .cancel = cancel, .progress = progress, .data = data, .busy = busy};
    g_mutex_init(&work.lock);
    g_cond_init(&work.is_released);
    pool_run(MIN(processor_count(), WORKER_LIMIT), build_rows, &work, cancel);
    g_cond_clear(&work.is_released);
    g_mutex_clear(&work.lock);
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
